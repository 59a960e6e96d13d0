"""A run's whole configuration, the named ones, and how any of them differs from the paper. Imports nothing heavy."""

from collections.abc import Mapping
from typing import Any, Literal, Self, get_args

from pydantic import Field, model_validator

from enactive.learning.config import Device, Recipe
from enactive.tower.rules import MAX_IMAGE_SIZE, MIN_IMAGE_SIZE
from enactive.tower.settings import Choices, TowerSettings

__all__ = ["FRAMES", "PRESETS", "TOWERS", "Device", "Preset", "RunConfig", "TowerSettings", "configure", "departures"]

Preset = Literal["quick", "standard", "paper"]
FRAMES, TOWERS = 4000, 100  # To record, and to evaluate on.
MAX_ROLLOUT_BYTES = 16 << 30


class RunConfig(Choices, Recipe):
    env: Literal["enactive/Tower-v0"] = "enactive/Tower-v0"
    """The environment."""
    image_size: int = Field(168, ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
    """Pixels along each side of what the agent sees."""
    tower: TowerSettings = TowerSettings(rewards="paper")

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        needed = self.batch * self.image_size**2 * 3
        if needed > MAX_ROLLOUT_BYTES:
            raise ValueError(
                f"envs x horizon images of {self.image_size} px take {needed >> 30} GiB; "
                f"the limit is {MAX_ROLLOUT_BYTES >> 30} GiB"
            )
        return self


_FAST: dict[str, Any] = {
    "envs": 64,
    "horizon": 32,
    "discount": 0.99,
    "learning_rate": 3e-4,
    "entropy_bonus": 0.005,
    "schedule_steps": None,
    "max_gradient_norm": 0.5,
    "image_scaling": "opponent",
    "vector_scaling": "standard",
    "initialisation": "orthogonal",
}
PRESETS: dict[str, RunConfig] = {
    "quick": RunConfig(**_FAST, image_size=64, steps=2_000_000),
    "standard": RunConfig(**_FAST, image_size=84, steps=15_000_000),
    "paper": RunConfig(),
}


def configure(preset: str, changes: Mapping[str, Any]) -> RunConfig:
    """A preset with some fields changed. Those of `tower`, given as a dict, are laid over the preset's."""
    if preset not in PRESETS:
        raise ValueError(f"there is no preset {preset!r}; choose from {', '.join(get_args(Preset))}")
    tower = PRESETS[preset].tower.changed(dict(changes.get("tower", {})))
    if tower.floor_file:
        tower = tower.changed({"floor_file": tower.floor_file.resolve()})
    return RunConfig(**{**dict(PRESETS[preset]), **changes, "tower": tower})


def departures(config: RunConfig) -> list[dict[str, str]]:
    """Each setting that is not the paper's, with both values."""
    paper = PRESETS["paper"]
    here, there = (each.model_dump(exclude={"seed", "tower"}) | dict(each.tower) for each in (config, paper))
    rows = [
        {"setting": name, "paper": _shown(name, there[name]), "here": _shown(name, value)}
        for name, value in here.items()
        if value != there[name]
    ]
    batches = "whole episodes or 1,024-step pieces of them, as they end", "the same number of steps from every world"
    return [*rows, {"setting": "an update learns from", "paper": batches[0], "here": batches[1]}]


def _shown(name: str, value: Any) -> str:
    if value is None:
        return "the whole run" if name == "schedule_steps" else "none"
    return f"{value:,}" if type(value) is int else str(value)
