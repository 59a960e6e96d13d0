"""The five themes. Their colours are muted, so that doors and objects stand out in all of them."""

from collections.abc import Callable

import numpy as np

from enactive.tower.rendering.art.brushes import Colour, Texture, U, V, band, border, box, bricks, cells, disc, inside
from enactive.tower.rendering.surfaces import WINDOW_HALF_WIDTH, WINDOW_SILL, WINDOW_TOP, Surface
from enactive.tower.rules import CEILING, TILE
from enactive.tower.state import Theme

# Where each texel of a wall is: from the middle of its tile, and over the floor.
ALONG, HEIGHT = (U - 0.5) * TILE, (1 - V) * CEILING
WALL_TEXEL = 0.03


def _course(low: float, high: float) -> np.ndarray:
    return band(1 - high / CEILING, 1 - low / CEILING)


def _with_window(wall: Texture, frame: Colour, arch: float, bars: np.ndarray) -> Texture:
    """A copy of the wall with a view of the sky. `arch` is the height of the window's curved head."""
    over = np.maximum(HEIGHT - (WINDOW_TOP - arch), 0) * WINDOW_HALF_WIDTH / max(arch, 1e-3)
    outline = (
        np.hypot(ALONG, over) - WINDOW_HALF_WIDTH
        if arch
        else np.maximum(abs(ALONG) - WINDOW_HALF_WIDTH, HEIGHT - WINDOW_TOP)
    )
    outline = np.maximum(outline, WINDOW_SILL - HEIGHT)
    sky = Texture((0.96, 0.96, 0.92)).paint(np.clip((HEIGHT - WINDOW_SILL) / 4.5, 0, 1), (0.68, 0.8, 0.92))
    window = Texture(frame).paint(np.ones_like(U), wall).inlay(inside(outline - 0.22, WALL_TEXEL), frame)
    window.glow = wall.glow.copy()
    return window.paint(inside(outline, WALL_TEXEL) * (1 - bars), sky.roughen(3, 0.05), glow=True)


def _bars(across: float, up: float, width: float = 0.05) -> np.ndarray:
    nearest = np.minimum(
        abs((ALONG + across / 2) % across - across / 2), abs((HEIGHT - WINDOW_SILL + up / 2) % up - up / 2)
    )
    return inside(nearest - width, WALL_TEXEL)


def _star(columns: int, rows: int, radius: float) -> np.ndarray:
    """Eight-pointed stars, one to a cell."""
    x, y = np.abs(cells(columns, rows))
    return inside(np.minimum(np.maximum(x, y), (x + y) / np.sqrt(2)) - radius, 0.005 * columns)


def _gear(u: float, v: float, radius: float, teeth: int, aspect: float) -> np.ndarray:
    x, y = U - u, (V - v) * aspect
    angle, distance = np.arctan2(y, x), np.hypot(x, y) / radius
    rim = inside(distance - 1 - 0.1 * np.clip(3 * np.sin(teeth * angle), -1, 1), 0.04)
    return rim * (1 - inside(abs(distance - 0.48) - 0.2, 0.04) * inside(np.cos(5 * angle) - 0.6, 0.1))


def _rivets(columns: int, rows: int, radius: float) -> np.ndarray:
    x, y = cells(columns, rows)
    return inside(np.hypot((0.42 - abs(x)) / columns, (0.42 - abs(y)) / rows) - radius)


def _hazard_rim(texture: Texture, light: Colour, dark: Colour) -> Texture:
    """Stripes round the edge mark what moves."""
    stripes = Texture(light).paint(inside(np.sin((U + V) * 12 * np.pi), 0.3), dark)
    return texture.inlay(border(-1, 0.08), stripes)


def _ancient() -> dict[Surface, Texture]:
    sand, joint, pale = (0.8, 0.68, 0.5), (0.5, 0.4, 0.28), (0.88, 0.8, 0.64)
    wall = bricks(sand, joint, 3, 10).paint(_course(0, 1.1), bricks((0.6, 0.5, 0.38), joint, 2, 8))
    wall.inlay(_course(1.1, 1.35), pale).inlay(_course(7.8, 8.6), pale)
    wall.inlay(_course(7.95, 8.45) * inside(abs(cells(8, 1)[0]) - 0.25, 0.05), (0.62, 0.46, 0.32), -0.2).roughen(
        1, 0.07
    )
    floor = bricks((0.66, 0.58, 0.46), (0.42, 0.35, 0.26), 3, 4, vary=0.1).roughen(2, 0.08)
    ceiling = Texture((0.7, 0.6, 0.45)).inlay(box(0.1, 0.1, 0.9, 0.9), (0.52, 0.43, 0.32), -0.3)
    pillar = Texture(pale).shade(0.9 + 0.1 * np.cos(U * 24 * np.pi)).inlay(band(-1, 0.07) + band(0.92, 2), sand)
    block = bricks((0.74, 0.66, 0.54), joint, 2, 4).inlay(border(-1, 0.06), pale).roughen(4, 0.08)
    platform = Texture((0.6, 0.5, 0.4)).inlay(disc(0.5, 0.5, 0.3) - disc(0.5, 0.5, 0.22), pale).roughen(5, 0.08)
    return {
        Surface.WALL: wall,
        Surface.WINDOW: _with_window(wall, pale, 0.8, _bars(9, 9)),
        Surface.FLOOR: floor,
        Surface.CEILING: ceiling.inlay(disc(0.5, 0.5, 0.14), sand).roughen(6, 0.07),
        Surface.MASONRY: bricks(sand, joint, 4, 7).roughen(7, 0.08),
        Surface.BLOCK: block,
        Surface.PLATFORM: _hazard_rim(platform, pale, (0.36, 0.27, 0.2)),
        Surface.PILLAR: pillar.roughen(8, 0.06),
    }


def _moorish() -> dict[Surface, Texture]:
    night, teal, ivory, brass = (0.15, 0.19, 0.32), (0.16, 0.36, 0.4), (0.78, 0.73, 0.62), (0.6, 0.48, 0.28)
    dado = Texture(night).paint(_star(5, 9, 0.37), ivory).paint(_star(5, 9, 0.28), teal).paint(_star(5, 9, 0.1), brass)
    x, y = cells(6, 11)
    wall = Texture((0.4, 0.3, 0.32)).inlay(inside(abs(abs(x) + abs(y) - 0.5) - 0.06, 0.04), (0.52, 0.42, 0.4), 0.1)
    wall.paint(_course(0, 2) + _course(8, 9), dado).inlay(_course(2, 2.22) + _course(7.8, 8), brass).roughen(11, 0.05)
    floor = bricks(night, (0.1, 0.1, 0.14), 3, 3, stagger=0).paint(_star(3, 3, 0.35), (0.5, 0.47, 0.42))
    floor.paint(_star(3, 3, 0.3), (0.2, 0.3, 0.36)).paint(_star(3, 3, 0.11), (0.45, 0.33, 0.27)).roughen(12, 0.07)
    ceiling = Texture((0.24, 0.17, 0.16)).inlay(_star(2, 2, 0.34), brass).inlay(_star(2, 2, 0.28), night, -0.3)
    pillar = Texture(ivory).paint(inside(np.sin((V * 9 + U) * 2 * np.pi), 0.2), (0.46, 0.28, 0.26))
    block = Texture(teal).inlay(_star(3, 3, 0.28), ivory).inlay(border(-1, 0.06), brass).roughen(13, 0.06)
    lattice = inside(abs(abs((ALONG * 1.9) % 1 - 0.5) + abs((HEIGHT * 1.4) % 1 - 0.5) - 0.5) - 0.12, 0.05)
    return {
        Surface.WALL: wall,
        Surface.WINDOW: _with_window(wall, brass, 1.5, lattice),
        Surface.FLOOR: floor,
        Surface.CEILING: ceiling.roughen(14, 0.06),
        Surface.MASONRY: bricks((0.42, 0.36, 0.4), night, 8, 8, stagger=0, vary=0.15),
        Surface.BLOCK: block,
        Surface.PLATFORM: _hazard_rim(Texture((0.42, 0.3, 0.28)).inlay(_star(1, 1, 0.24), brass), ivory, night),
        Surface.PILLAR: pillar.inlay(band(-1, 0.06) + band(0.94, 2), brass).roughen(15, 0.05),
    }


def _industrial() -> dict[Surface, Texture]:
    brick, mortar, iron, steel = (0.54, 0.3, 0.23), (0.46, 0.42, 0.38), (0.23, 0.24, 0.26), (0.47, 0.48, 0.5)

    def plain_wall() -> Texture:
        wall = bricks(brick, mortar, 8, 32, gap=0.8, vary=0.18).inlay(box(-1, -1, 0.04, 2) + box(0.96, -1, 2, 2), iron)
        return wall.inlay(_course(0, 0.7), iron).inlay(_course(2.3, 2.55), (0.55, 0.42, 0.28), 0.5).roughen(21, 0.09)

    aspect = CEILING / TILE
    geared = (
        plain_wall()
        .inlay(_gear(0.38, 0.24, 0.21, 12, aspect), steel)
        .inlay(_gear(0.72, 0.32, 0.14, 8, aspect), (0.6, 0.5, 0.3))
    )
    x, y = cells(16, 16)
    floor = bricks((0.4, 0.4, 0.41), iron, 2, 2, stagger=0).emboss(inside(abs(x) + abs(y) - 0.3, 0.1), 0.12, 1)
    ceiling = Texture((0.34, 0.31, 0.29)).shade(0.9 + 0.1 * np.cos(U * 32 * np.pi)).inlay(band(0.42, 0.58), iron)
    block = bricks((0.52, 0.4, 0.27), (0.25, 0.18, 0.12), 1, 6, stagger=0).roughen(22, 0.1, 2, 16)
    pillar = Texture((0.32, 0.33, 0.36)).inlay(inside(abs(cells(1, 6)[1]) - 0.06, 0.02), steel)
    return {
        Surface.WALL: geared,
        Surface.WINDOW: _with_window(plain_wall(), iron, 0.35, _bars(0.54, 0.76, 0.04)),
        Surface.FLOOR: floor.inlay(_rivets(2, 2, 0.012), steel).roughen(23, 0.1),
        Surface.CEILING: ceiling.roughen(24, 0.08),
        Surface.MASONRY: bricks(brick, mortar, 8, 18, gap=0.8, vary=0.18).roughen(25, 0.08),
        Surface.BLOCK: block.inlay(border(-1, 0.08), iron).inlay(_rivets(1, 1, 0.02), steel),
        Surface.PLATFORM: _hazard_rim(
            Texture(steel).inlay(_gear(0.5, 0.5, 0.28, 10, 1), iron), (0.72, 0.66, 0.5), iron
        ),
        Surface.PILLAR: pillar.roughen(26, 0.1),
    }


def _modern() -> dict[Surface, Texture]:
    oak, slate, plaster, seam = (0.68, 0.48, 0.29), (0.2, 0.21, 0.24), (0.82, 0.8, 0.76), (0.1, 0.1, 0.11)
    slats = bricks((0.56, 0.37, 0.22), seam, 14, 1, stagger=0, vary=0.12).roughen(31, 0.08, 32, 2)
    wall = bricks(slate, seam, 2, 4, stagger=0, vary=0.12).roughen(32, 0.06).paint(_course(0, 2.8), slats)
    wall.inlay(_course(2.8, 2.95) + _course(0, 0.2), plaster).paint(_course(8.3, 8.42), (1, 0.93, 0.8), glow=True)
    ceiling = bricks(plaster, (0.6, 0.6, 0.58), 2, 2, stagger=0, vary=0.02).inlay(disc(0.5, 0.5, 0.11), slate)
    block = Texture((0.62, 0.62, 0.62)).roughen(33, 0.06).inlay(_rivets(3, 3, 0.008), slate, -0.2)
    return {
        Surface.WALL: wall,
        Surface.WINDOW: _with_window(wall, plaster, 0, _bars(9, 2.8, 0.04)),
        Surface.FLOOR: bricks(oak, (0.36, 0.24, 0.14), 2, 12, gap=0.6, vary=0.13).roughen(34, 0.07, 2, 32),
        Surface.CEILING: ceiling.paint(disc(0.5, 0.5, 0.085), (1, 0.96, 0.86), glow=True),
        Surface.MASONRY: bricks((0.52, 0.52, 0.53), slate, 2, 3, stagger=0).roughen(35, 0.06),
        Surface.BLOCK: block.inlay(border(-1, 0.04), slate),
        Surface.PLATFORM: _hazard_rim(bricks((0.34, 0.35, 0.38), seam, 1, 8, stagger=0), plaster, slate),
        Surface.PILLAR: Texture(plaster).roughen(36, 0.04).inlay(band(0.95, 2) + band(-1, 0.03), slate),
    }


def _future() -> dict[Surface, Texture]:
    white, grey, dark, lamp = (0.9, 0.91, 0.93), (0.56, 0.59, 0.64), (0.26, 0.28, 0.33), (0.9, 0.96, 1.0)
    x, y = np.abs(cells(2, 3))
    panels = inside(np.maximum(np.maximum(x - 0.46, y - 0.47), x + 1.2 * y - 0.9), 0.01)
    wall = Texture(grey).inlay(panels, white, 0.2).inlay(_course(0, 0.9), dark).inlay(_course(8.2, 9.1), dark)
    wall.paint(_course(0.4, 0.52) + _course(8.5, 8.62), lamp, glow=True).roughen(41, 0.015)
    x, y = np.abs(cells(2, 2))
    plates = inside(np.maximum(np.maximum(x, y) - 0.48, x + y - 0.8), 0.01)
    floor = Texture(dark).inlay(plates, (0.64, 0.67, 0.71), 0.15).roughen(42, 0.025)
    ceiling = Texture(grey).inlay(plates, (0.76, 0.78, 0.82), 0.15).paint(box(0.47, 0.15, 0.53, 0.85), lamp, glow=True)
    rings = inside(abs(cells(1, 4)[1]) - 0.04, 0.02)
    block = Texture((0.42, 0.45, 0.52)).inlay(border(-1, 0.07), white).inlay(border(0.25, 0.3), dark, -0.2)
    return {
        Surface.WALL: wall,
        Surface.WINDOW: _with_window(wall, dark, 0.2, _bars(9, 1.27, 0.05)),
        Surface.FLOOR: floor,
        Surface.CEILING: ceiling,
        Surface.MASONRY: bricks(grey, dark, 6, 2, stagger=0, vary=0.04),
        Surface.BLOCK: block,
        Surface.PLATFORM: _hazard_rim(Texture(dark).paint(border(0.3, 0.34), lamp, glow=True), white, dark),
        Surface.PILLAR: Texture(white).inlay(rings, dark).inlay(band(0.93, 2), grey),
    }


THEME_ART: dict[Theme, Callable[[], dict[Surface, Texture]]] = {
    Theme.ANCIENT: _ancient,
    Theme.MOORISH: _moorish,
    Theme.INDUSTRIAL: _industrial,
    Theme.MODERN: _modern,
    Theme.FUTURE: _future,
}
