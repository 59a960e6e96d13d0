"""Keys, orbs, the puzzle, robots and the avatar, which are the same in every theme."""

import numpy as np

from enactive.tower.rendering.art.brushes import Colour, Texture, U, V, band, border, box, cells, disc, inside, noise
from enactive.tower.rendering.art.doors import key_shape
from enactive.tower.rendering.surfaces import Surface

EVERYWHERE = np.ones_like(U)
RADIUS = 2 * np.hypot(U - 0.5, V - 0.5)
HIGHLIGHT = np.clip(1 - 2.6 * np.hypot(U - 0.4, V - 0.36), 0, 1)
STEEL, SOOT = (0.6, 0.62, 0.66), (0.13, 0.13, 0.15)


def _glowing(texture: Texture) -> Texture:
    texture.glow = EVERYWHERE
    return texture


def _ball(rim: Colour, body: Colour, core: Colour) -> Texture:
    ball = Texture(rim).paint(np.clip(2.5 * (1 - RADIUS), 0, 1), body).paint(HIGHLIGHT, core)
    return _glowing(ball).cut(inside(RADIUS - 0.96))


def _key() -> Texture:
    shape = key_shape()
    outline = np.maximum.reduce([np.roll(shape, (down, right), (0, 1)) for down in (-4, 4) for right in (-8, 8)])
    gold = Texture((1.0, 0.76, 0.08)).paint(HIGHLIGHT, (1.0, 0.95, 0.5))
    return _glowing(Texture((0.45, 0.26, 0.02)).paint(shape, gold).emboss(shape, 0.25, 5)).cut(outline)


def _flame() -> Texture:
    heat = np.clip(1 - RADIUS + 0.25 * noise(61), 0, 1)
    flame = Texture((0.95, 0.25, 0.03)).paint(np.clip(2 * heat - 0.3, 0, 1), (1, 0.65, 0.1))
    return _glowing(flame.paint(np.clip(3 * heat - 1.8, 0, 1), (1, 0.97, 0.7))).cut(inside(0.18 - heat))


def _robot(colour: Colour) -> Texture:
    shell = Texture(colour).inlay(band(0.8, 2) + band(-1, 0.08), SOOT).inlay(band(0.38, 0.5), STEEL)
    return shell.emboss(inside(abs(cells(6, 1)[0]) - 0.45, 0.03), 0.2).roughen(62, 0.05)


def _head(face: bool) -> Texture:
    skin, hair = (0.8, 0.58, 0.43), Texture((0.27, 0.16, 0.1)).roughen(63, 0.2, 16, 2)
    skull, neck = disc(0.5, 0.44, 0.43), box(0.33, 0.6, 0.67, 1)
    head = Texture(skin).paint(skull * (inside(V - 0.3 - 1.6 * (U - 0.5) ** 2) if face else inside(V - 0.8)), hair)
    if face:
        head.paint(disc(0.35, 0.48, 0.05) + disc(0.65, 0.48, 0.05) + box(0.4, 0.68, 0.6, 0.71), SOOT)
    return head.shade(0.8 + 0.5 * HIGHLIGHT).cut(np.maximum(skull, neck))


def object_art() -> dict[Surface, Texture]:
    cube = Texture((0.56, 0.2, 0.78)).inlay(border(-1, 0.09), (0.33, 0.1, 0.5))
    target = Texture((0.62, 0.92, 0.62)).paint(border(0.1, 0.17) + border(0.3, 0.37), (0.25, 0.6, 0.32))
    pad = Texture((0.85, 0.1, 0.1)).paint(
        (disc(0.5, 0.5, 0.34) - disc(0.5, 0.5, 0.22)) * (1 - box(0.5, 0, 1, 0.4)), (1, 0.9, 0.9)
    )
    coat = (
        Texture((0.92, 0.9, 0.84)).inlay(band(0.78, 0.87), (0.35, 0.22, 0.14)).paint(band(-1, 0.1), (0.75, 0.3, 0.42))
    )
    pack = Texture((0.5, 0.3, 0.17)).inlay(band(-1, 0.4), (0.4, 0.23, 0.13)).inlay(box(0.42, 0.3, 0.58, 0.52), STEEL)
    return {
        Surface.ABYSS: Texture((0, 0, 0)),
        Surface.KEY: _key(),
        Surface.ORB: _ball((0.05, 0.35, 0.95), (0.1, 0.8, 1.0), (0.92, 1, 1)),
        Surface.CUBE: cube.paint(border(0.3, 0.38), (0.92, 0.75, 1.0), glow=True),
        Surface.TARGET: _glowing(target),
        Surface.PAD: _glowing(pad),
        Surface.ARM: Texture((0.9, 0.9, 0.86)).paint(inside(np.sin((U + V / 8) * 12 * np.pi), 0.3), SOOT),
        Surface.FLAMER: _robot((0.85, 0.4, 0.1)),
        Surface.PATROLLER: _robot((0.3, 0.36, 0.3)),
        Surface.CHASER: _robot((0.6, 0.08, 0.25)),
        Surface.VISOR: Texture(STEEL)
        .inlay(band(0.25, 0.75), SOOT)
        .paint(box(0.36, 0.36, 0.64, 0.64), (1, 0.1, 0.05), glow=True),
        Surface.FLAME: _flame(),
        Surface.SHOT: _ball((0.8, 0.05, 0.1), (1, 0.3, 0.15), (1, 0.95, 0.7)),
        Surface.HAIR: _head(face=False),
        Surface.FACE: _head(face=True),
        Surface.COAT: coat.roughen(64, 0.05).shade(1 - 0.8 * (U - 0.5) ** 2),
        Surface.TROUSERS: Texture((0.2, 0.25, 0.36))
        .inlay(band(0.72, 2), (0.2, 0.13, 0.09))
        .shade(1.1 - (U - 0.5) ** 2),
        Surface.PACK: pack.roughen(65, 0.08),
    }
