"""What an agent is shown and how it answers: spaces, observations, info and the flat actions."""

from typing import Any, Self

import numpy as np
from gymnasium import spaces
from pydantic import Field, model_validator

from enactive.tower.labels import frame_labels
from enactive.tower.rendering.renderer import render
from enactive.tower.rendering.surfaces import Segment
from enactive.tower.rules import FLOORS, MAX_IMAGE_SIZE, MAX_KEYS, MIN_IMAGE_SIZE
from enactive.tower.settings import Choices
from enactive.tower.worlds import BRANCHES, Worlds

IMAGE_SIZE, RETRO_SIZE = 168, 84
MAX_TIME, MAX_DEPTH = 1e7, 1e3
FLAT_ACTIONS = np.array(list(np.ndindex(*BRANCHES)))

# The retro status strip, in pixels of an 84 px image.
STRIP_ROWS, KEY_ROWS, TIME_ROWS = (0, 10), (1, 5), (6, 10)
KEY_COLUMNS, KEY_WIDTH, FULL_BAR = (4, 20, 37, 54, 71), 10, 10_000
KEY_COLOUR, TIME_COLOUR = (255, 255, 0), (0, 255, 0)


class Interface(Choices):
    """The choices that fix an environment's spaces, so a reset cannot change them."""

    image_size: int | None = Field(None, ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
    """168 unless given, or 84 in retro mode."""
    video_size: int | None = Field(None, ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
    """The size of what `render` returns; the image's unless given."""
    retro: bool = False
    """Observe only an image, with keys and time painted into it, and take the 54 flat actions."""
    greyscale: bool = False
    flat_actions: bool = False
    pixels: bool = True
    """Without them nothing is drawn, and the observation holds only the vector."""
    depth: bool = False
    segmentation: bool = False
    labels: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        drawn = [name for name in ("retro", "greyscale", "depth", "segmentation", "labels") if getattr(self, name)]
        if drawn and not self.pixels:
            raise ValueError(f"{drawn[0]} needs pixels, which are turned off")
        if self.retro and (self.depth or self.segmentation):
            raise ValueError("a retro observation is one image, so it cannot hold depth or segmentation")
        return self

    @property
    def size(self) -> int:
        return self.image_size or (RETRO_SIZE if self.retro else IMAGE_SIZE)

    def action_space(self) -> spaces.Space:
        return spaces.Discrete(len(FLAT_ACTIONS)) if self.retro or self.flat_actions else spaces.MultiDiscrete(BRANCHES)

    def observation_space(self) -> spaces.Space:
        square = (self.size, self.size)
        image = spaces.Box(0, 255, (*square, 1 if self.greyscale else 3), np.uint8)
        highest = np.array([1] * (MAX_KEYS + 1) + [MAX_TIME, FLOORS], np.float32)
        parts: dict[str, spaces.Space] = {"vector": spaces.Box(np.zeros_like(highest), highest)}
        if self.pixels:
            parts["image"] = image
        if self.depth:
            parts["depth"] = spaces.Box(0, MAX_DEPTH, square, np.float32)
        if self.segmentation:
            parts["segmentation"] = spaces.Box(0, max(Segment), square, np.uint8)
        return image if self.retro else spaces.Dict(parts)

    def branches(self, actions: np.ndarray) -> np.ndarray:
        """[N, 4] from a batch of this interface's actions."""
        if not (self.retro or self.flat_actions):
            return actions
        if (
            actions.ndim != 1
            or actions.dtype.kind not in "iu"
            or actions.min() < 0
            or actions.max() >= len(FLAT_ACTIONS)
        ):
            raise ValueError(f"a flat action is one integer from 0 to {len(FLAT_ACTIONS) - 1}, not {actions.squeeze()}")
        return FLAT_ACTIONS[actions]

    def observe(self, worlds: Worlds, threads: int = 1, only: np.ndarray | None = None) -> tuple[Any, dict[str, Any]]:
        """The observation and the info of every world, or of those at the indices `only`, as [N, ...] arrays."""
        records, vectors = (
            (worlds.records, worlds.vectors()) if only is None else (worlds.records[only], worlds.vectors()[only])
        )
        body = records["body"]
        observation = {"vector": vectors}
        info: dict[str, Any] = {
            "total_keys": records["keys"].copy(),
            "time_remaining": np.maximum(records["time"], 0),
            "current_floor": records["floor"].copy(),
            "tower_seed": records["tower"].copy(),
            "climbed": records["climbed"].copy(),
            "ending": records["ending"].copy(),
            "pose": np.array([body["x"], body["y"], body["z"], body["heading"]]).T,
        }
        if not self.pixels:
            return observation, info
        classes = self.segmentation or self.labels
        image, depth, segmentation = render(records, self.size, depth=self.depth, segmentation=classes, threads=threads)
        if self.retro:
            _paint_strip(image, info["total_keys"], info["time_remaining"])
        if self.greyscale:
            image = ((image[..., :1].astype(np.uint16) + image[..., 1:2] + image[..., 2:]) // 3).astype(np.uint8)
        observation["image"] = image
        if depth is not None:
            observation["depth"] = depth
        if segmentation is not None and self.segmentation:
            observation["segmentation"] = segmentation
        if segmentation is not None and self.labels:
            info["labels"] = frame_labels(segmentation)
        return image if self.retro else observation, info


def _paint_strip(images: np.ndarray, keys: np.ndarray, times: np.ndarray) -> None:
    size = images.shape[1]

    def span(first: int, last: int) -> slice:
        return slice(first * size // RETRO_SIZE, last * size // RETRO_SIZE)

    images[:, span(*STRIP_ROWS)] = 0
    for image, count, time in zip(images, keys.tolist(), times.tolist(), strict=True):
        for column in KEY_COLUMNS[:count]:
            image[span(*KEY_ROWS), span(column, column + KEY_WIDTH)] = KEY_COLOUR
        image[span(*TIME_ROWS), : size * min(time, FULL_BAR) // FULL_BAR] = TIME_COLOUR


def one_of(batch: Any, index: int) -> Any:
    """One world's part of a batched observation or info, with plain Python numbers."""
    if isinstance(batch, dict):
        return {name: one_of(part, index) for name, part in batch.items()}
    return batch.item(index) if batch.ndim == 1 else batch[index]
