"""A run's whole configuration, the named ones, and how any of them differs from the paper. Imports nothing heavy."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from enactive.data.files import read_settings
from enactive.learning.config import WEIGHTS as WEIGHTS
from enactive.learning.config import Control as Control
from enactive.learning.config import ControlRecipe, Encoding, Recipe, YokedRecipe
from enactive.learning.config import Device as Device
from enactive.tower.rules import FIRST_PUZZLE
from enactive.tower.settings import TowerSettings as TowerSettings
from enactive.workflows.world import World

Preset = Literal["quick", "standard", "paper"]
Single = Literal["quick", "paper"]  # The studies of one seed.
Learner = Literal["autoencoder", "classifier", "clone", "curious"]  # What a study can set beside its agent.
Protocol = Literal["held-out", "published"]
RUN_KIND, RUN_VERSION = "run", 1
FRAMES, TOWERS, PER_LABEL, REPEATS = 4000, 100, 250, 100  # To record, to evaluate on, of stimuli, of concept draws.
BLOCK_TRIALS = 36  # Of each spatial task at each time limit.


class RunConfig(World, Recipe):
    practice_floors: tuple[Annotated[int, Field(ge=0)], ...] = ()
    """A curriculum: the floors that some of the worlds start on, dealt out in turn. Evaluation ignores it."""
    practice_share: float = Field(0.5, gt=0, lt=1)
    """The share of the worlds that practise."""
    practice_head_start: float = Field(0, ge=0, le=1)
    """The first `head_start` of those that start on a floor with a puzzle. It shrinks as the agent solves them."""

    @property
    def practising(self) -> range:
        """The worlds that start on `practice_floors`."""
        return range(self.envs - int(self.envs * self.practice_share) * bool(self.practice_floors), self.envs)

    @model_validator(mode="after")
    def _can_practise(self) -> Self:
        if self.tower.head_start:
            raise ValueError("tower.head_start would also help in evaluation; give practice_head_start instead")
        if len(self.practising) < len(self.practice_floors):
            floors, worlds = len(self.practice_floors), len(self.practising)
            raise ValueError(f"there are {floors} practice_floors, but practice_share leaves {worlds} worlds for them")
        if self.practice_head_start and max(self.practice_floors, default=0) < FIRST_PUZZLE:
            raise ValueError(f"practice_head_start is given, but no practice_floors reach floor {FIRST_PUZZLE}")
        if (highest := max(self.practice_floors, default=0)) >= self.tower.total_floors:
            raise ValueError(f"practice_floors has {highest}, but total_floors is only {self.tower.total_floors}")
        return self

    @model_validator(mode="after")
    def _fits(self) -> Self:
        return self.check_images(self.batch, "envs x horizon images")


class YokedConfig(RunConfig, YokedRecipe):
    @model_validator(mode="after")
    def _can_replay(self) -> Self:
        if self.practice_floors:
            raise ValueError("a learner cannot be yoked to an agent that has practice_floors")
        if self.yoke == "shuffled" and not self.in_tower:
            raise ValueError(f"a shuffled yoke would need {self.batch:,} copies of {self.env}; only the tower has it")
        return self


class ControlConfig(World, ControlRecipe):
    @model_validator(mode="after")
    def _fits(self) -> Self:
        return self.check_images(self.frames, f"{self.frames:,} frames")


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
    "curiosity_form": "pixels",
    "curiosity_entropy": 0.05,  # As a policy grows precise, it settles on one spot that keeps surprising it.
}
PRESETS: dict[str, RunConfig] = {
    "quick": RunConfig(**_FAST, image_size=64, steps=2_000_000),
    "standard": RunConfig(**_FAST | {"entropy_bonus": 0.012}, image_size=64, steps=12_000_000),
    "paper": RunConfig(),
}
_CONTROLS: dict[str, dict[str, Any]] = {
    "quick": {"frames": 30_000, "steps": 300_000, "minibatch": 64, "augment": False},
    "standard": {"frames": 100_000, "steps": 3_000_000, "minibatch": 128, "augment": False},
    "paper": {},
}
LEARNERS: dict[str, tuple[Learner, ...]] = {
    "quick": ("autoencoder", "classifier"),
    "paper": get_args(Learner),
}
EXPERIENCE_FIELDS = {*World.model_fields, "seed", "steps", "envs", "horizon"}
CURIOSITY_FIELDS = {name for name in Recipe.model_fields if name.startswith("curiosity")}


def configure(preset: str, changes: Mapping[str, Any]) -> RunConfig:
    """An agent's preset with some fields changed."""
    if preset not in PRESETS:
        raise ValueError(f"there is no preset {preset!r}; choose from {', '.join(get_args(Preset))}")
    return PRESETS[preset].changed(changes)


def matched_control(preset: str, agent: RunConfig | None = None) -> ControlConfig:
    """A control's preset, with the world, the encoder, the seed and the step size of an agent, or of the preset's."""
    own, shared = configure(preset, {}), [*World.model_fields, *Encoding.model_fields, "learning_rate"]
    return ControlConfig(**_CONTROLS[preset], **{name: getattr(agent or own, name) for name in shared})


def yoked_config(learner: str, actor: RunConfig, changes: Mapping[str, Any]) -> YokedConfig:
    """The actor's settings with some changed. Those that fix its experience cannot be."""
    if not actor.keep_trail:
        raise ValueError("a learner can be yoked only to an agent that is trained with keep_trail")
    if fixed := EXPERIENCE_FIELDS & set(changes):
        raise ValueError(f"a yoked learner has its actor's {min(fixed)}")
    inherited = {**dict(actor), "keep_trail": False, "behaviour": "own"}
    config = YokedConfig().changed({**inherited, **changes})
    if learner not in ("agent", "autoencoder", "classifier"):
        raise ValueError(f"a {learner} cannot be yoked; an agent, an autoencoder or a classifier can")
    if learner == "classifier" and not actor.in_tower:
        raise ValueError("a classifier can be yoked only in the tower, whose labels are known beforehand")
    if learner != "agent" and config.yoke not in ("replayed", "shuffled"):
        raise ValueError(f"the yoke of the {learner} is {config.yoke!r}; it must be 'replayed' or 'shuffled'")
    return config


def yoked_changes(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in EXPERIENCE_FIELDS}


def read_config(run: Path) -> tuple[str, RunConfig | ControlConfig]:
    """Which learner a run's folder holds, and its configuration."""
    settings = read_settings(run, RUN_KIND, RUN_VERSION)
    learner = settings.pop("learner", None)
    if learner not in ("agent", *get_args(Control)):
        raise ValueError(f"{run / 'run.json'} is damaged or was not written by enactive (its learner is {learner!r})")
    settings.pop("collector", None)
    kind = YokedConfig if "yoke" in settings else RunConfig if learner == "agent" else ControlConfig
    return learner, kind().changed(settings)


def agent_config(run: Path) -> RunConfig:
    learner, config = read_config(run)
    if learner != "agent" or not isinstance(config, RunConfig):
        raise ValueError(f"{run} holds the run of a {learner}, but this needs one of `enactive train agent`")
    return config


def departures(config: RunConfig) -> list[dict[str, str]]:
    """Each setting that is not the paper's, with both values."""
    paper = PRESETS["paper"]
    idle = CURIOSITY_FIELDS if config.motive == "reward" else set()
    here, there = (
        each.model_dump(exclude={"seed", "tower", "keep_trail", "yoke", *idle}) | dict(each.tower)
        for each in (config, paper)
    )
    there["precision"] = "float32"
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
    if isinstance(value, tuple):
        return " ".join(map(str, value)) or "none"
    return f"{value:,}" if type(value) is int else str(value)
