"""All textures, at all sizes, in one array (see `surfaces`). Painting takes seconds, so it is cached on disk."""

import contextlib
import functools
import os

import numpy as np

from enactive.tower.compiled import cache_folder
from enactive.tower.rendering.art.brushes import Texture
from enactive.tower.rendering.art.doors import COLOURS, door_art
from enactive.tower.rendering.art.objects import object_art
from enactive.tower.rendering.art.themes import THEME_ART
from enactive.tower.rendering.surfaces import GLOWING, SLOT_BITS, SLOTS, frame_slot, slot_of


def _pack(texture: Texture, slot: np.ndarray) -> None:
    """Each smaller copy averages the solid parts of the one before."""
    layers = np.dstack([np.clip(texture.colour, 0, 1), texture.glow, np.ones_like(texture.glow)])
    layers = (layers * texture.solid[..., None]).transpose(1, 0, 2)
    while True:
        size, solid = len(layers), layers[..., 4]
        values = layers / np.maximum(solid, 1e-9)[..., None]
        red, green, blue = np.moveaxis(np.rint(values[..., :3] * 254 + 1).astype(np.uint32), -1, 0)
        texels = red << 24 | green << 16 | blue << 8 | np.where(values[..., 3] > 0.5, GLOWING, 0)
        slot[size * size : 2 * size * size] = (texels * (solid > 0.35)).ravel()
        if size == 1:
            return
        layers = (layers[::2, ::2] + layers[::2, 1::2] + layers[1::2, ::2] + layers[1::2, 1::2]) / 4


def paint_atlas() -> np.ndarray:
    atlas = np.zeros((SLOTS, 1 << SLOT_BITS), np.uint32)
    for theme, art in THEME_ART.items():
        for surface, texture in art().items():
            _pack(texture, atlas[slot_of(surface, theme)])
    for surface, texture in object_art().items():
        _pack(texture, atlas[slot_of(surface, 0)])
    for door in COLOURS:
        for offset, texture in enumerate(door_art(door)):
            _pack(texture, atlas[frame_slot(door) + offset])
    return atlas.ravel()


@functools.cache
def load_atlas() -> np.ndarray:
    folder = cache_folder()
    if folder is None:
        return paint_atlas()
    path, draft = folder / "atlas.npy", folder / f"atlas.{os.getpid()}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.load(path)
    atlas = paint_atlas()
    with contextlib.suppress(OSError):  # A cache that cannot be written costs only time.
        np.save(draft, atlas)
        draft.replace(path)
    draft.unlink(missing_ok=True)
    return atlas
