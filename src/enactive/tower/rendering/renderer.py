"""The Python side of drawing: sizes, buffers and threads."""

import functools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from enactive.tower.rendering.art.atlas import load_atlas
from enactive.tower.rendering.canvas import new_canvas
from enactive.tower.rendering.frame import draw
from enactive.tower.rules import MAX_IMAGE_SIZE, MIN_IMAGE_SIZE

PIXELS_PER_THREAD = 60_000  # With less to draw, waking a thread costs more than it saves.


class Frames(NamedTuple):
    """[N, size, size, 3] uint8, [N, size, size] float32 and [N, size, size] uint8; the last two only on request."""

    image: np.ndarray
    depth: np.ndarray | None
    segmentation: np.ndarray | None


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.canvas = new_canvas()
        self.texels = np.empty(MAX_IMAGE_SIZE**2, np.uint32)


_scratch = _Scratch()


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="enactive-tower")


def _draw(worlds: np.ndarray, size: int, images: np.ndarray, depths: np.ndarray, segments: np.ndarray) -> None:
    draw(worlds, size, _scratch.canvas, load_atlas(), _scratch.texels[: size * size], images, depths, segments)


def render(
    worlds: np.ndarray, size: int, *, depth: bool = False, segmentation: bool = False, threads: int = 1
) -> Frames:
    """Draw [N] WORLD records into new arrays."""
    if not MIN_IMAGE_SIZE <= size <= MAX_IMAGE_SIZE:
        raise ValueError(f"the image size is {size}; it must be from {MIN_IMAGE_SIZE} to {MAX_IMAGE_SIZE}")
    count, pixels = len(worlds), size * size
    images = np.empty((count, pixels * 3), np.uint8)
    depths, segments = np.empty((count, pixels * depth), np.float32), np.empty((count, pixels * segmentation), np.uint8)
    threads = min(threads, count, count * pixels // PIXELS_PER_THREAD)
    if threads <= 1:
        _draw(worlds, size, images, depths, segments)
    else:
        load_atlas()  # Here, so that it is painted once.
        shares = [slice(count * thread // threads, count * (thread + 1) // threads) for thread in range(threads)]
        own, *others = [(worlds[share], size, images[share], depths[share], segments[share]) for share in shares]
        jobs = [_pool(os.getpid()).submit(_draw, *share) for share in others]
        _draw(*own)
        for job in jobs:
            job.result()
    return Frames(
        images.reshape(count, size, size, 3),
        depths.reshape(count, size, size) if depth else None,
        segments.reshape(count, size, size) if segmentation else None,
    )
