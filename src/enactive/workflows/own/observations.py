"""From an environment's observations to an image [height, width, channels] of uint8 and a vector of float32."""

from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any

import numpy as np
from gymnasium import spaces
from PIL import Image

SMALLEST_IMAGE = 16  # Pixels along each side. Anything smaller is a grid of symbols or a stack of vectors.
SMALLEST_SHOWN = 20  # What the two convolutions need.
MOST_CHANNELS, MOST_NUMBERS = 64, 4096
USUAL_KEYS = ("image", "screen", "rgb", "pixels", "pov")
NUMERIC = spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary
Place = tuple[str | int, ...]


def _leaves(space: spaces.Space, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key, part in space.items() if isinstance(space, spaces.Dict) else enumerate(space):
            yield from _leaves(part, (*place, key))
    else:
        yield place, space


def _axes(space: spaces.Space) -> tuple[int, ...] | None:
    """The order that makes an image's axes [height, width, images of a stack, colours], if the space holds one."""
    shape = space.shape or ()
    if not isinstance(space, spaces.Box) or not 2 <= len(shape) <= 4:
        return None
    last = len(shape) - 1
    down = 0 if last == 1 else last - 2 if shape[-1] <= shape[-3] else last - 1
    if min(shape[down : down + 2]) < SMALLEST_IMAGE:
        return None
    return (down, down + 1, *(axis for axis in range(len(shape)) if axis not in (down, down + 1)))


class Observations:
    """`colours` is the channels of one image in a stack, 1 or 3. `unused` names what the learners are not given."""

    def __init__(self, space: spaces.Space, longest: int, key: str | None = None) -> None:
        leaves = {".".join(map(str, place)): (place, part) for place, part in _leaves(space)}
        images = [name for name, (_, part) in leaves.items() if _axes(part)]
        usual = [name for name in images if len(images) == 1 or name.rpartition(".")[2] in USUAL_KEYS]
        if not images:
            found = ", ".join(f"{name} {type(each).__name__}{each.shape or ''}" for name, (_, each) in leaves.items())
            raise ValueError(
                f"its observations ({found.strip()}) hold no image of at least {SMALLEST_IMAGE} pixels a side; "
                "give --pixels render to learn from what it draws, or --wrappers"
            )
        if (key is None and len(usual) != 1) or (key is not None and key not in images):
            choices = ", ".join([*filter(None, images), "render"])
            raise ValueError(
                f"{f'it has no image {key!r}' if key else 'it has several images'}; --pixels takes {choices}"
            )
        self.place, image = leaves[key or usual[0]]
        self.axes, self.range = _axes(image) or (), _range(image)
        height, width, *depth = (image.shape[axis] for axis in self.axes)
        channels = int(np.prod(depth))
        self.colours = 3 if depth and depth[-1] % 3 == 0 else 1
        scale = min(1, longest / max(height, width))
        self.shape = *(max(SMALLEST_SHOWN, round(side * scale)) for side in (height, width)), channels
        others = {name: each for name, each in leaves.items() if name not in images and isinstance(each[1], NUMERIC)}
        self.numbers = list(others.values())
        self.unused = [name for name, (place, _) in leaves.items() if name not in others and place != self.place]
        size = sum(spaces.flatdim(part) for _, part in self.numbers)
        if channels > MOST_CHANNELS or size > MOST_NUMBERS:
            limits = f"the limits are {MOST_CHANNELS} and {MOST_NUMBERS:,}"
            raise ValueError(f"its observations have {channels} channels and {size:,} other numbers; {limits}")
        vector = spaces.Box(-np.inf, np.inf, (max(size, 1),), np.float32)
        self.space = spaces.Dict(image=spaces.Box(0, 255, self.shape, np.uint8), vector=vector)

    def __call__(self, observation: Any) -> dict[str, np.ndarray]:
        parts: list[Any] = [spaces.flatten(space, reduce(getitem, place, observation)) for place, space in self.numbers]
        vector = np.concatenate(parts, dtype=np.float32) if parts else np.zeros(1, np.float32)
        if not np.isfinite(vector).all():
            raise ValueError(f"the environment gave an observation that is not finite: {vector}")
        return {"image": self._image(np.asarray(reduce(getitem, self.place, observation))), "vector": vector}

    def _image(self, image: np.ndarray) -> np.ndarray:
        if self.range:
            low, high = self.range
            image = ((image - low) * (255 / (high - low))).clip(0, 255).round().astype(np.uint8)
        image = image.transpose(self.axes)
        image = image.reshape(*image.shape[:2], -1)
        if image.shape == self.shape:
            return image.astype(np.uint8, order="C")  # A copy, since some environments draw over the last frame.
        size = self.shape[1], self.shape[0]
        parts = (part.squeeze() for part in np.split(image, image.shape[2] // self.colours, axis=2))
        return np.dstack([np.asarray(Image.fromarray(part).resize(size, Image.Resampling.BOX)) for part in parts])


def _range(space: spaces.Box) -> tuple[float, float] | None:
    """The values that stand for black and white, unless they are 0 and 255 in uint8."""
    low, high = float(space.low.min()), float(space.high.max())
    if not (np.isfinite([low, high]).all() and low < high):
        raise ValueError(f"its images run from {low} to {high}; give their space finite bounds, such as 0 and 1")
    return None if space.dtype == np.uint8 and (low, high) == (0, 255) else (low, high)
