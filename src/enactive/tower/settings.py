"""What a reset can choose: Obstacle Tower's reset parameters, and a few of our own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from enactive.tower.rules import FLOORS, NUMBERED_TOWERS
from enactive.tower.state import Record, Theme

# What a key, a door leaf and an orb pay. A floor always pays 1.
PAYMENTS = {"dense": (0.1, 0.1, 0.0), "sparse": (0.0, 0.0, 0.0), "paper": (1.0, 0.1, 0.1)}


class Choices(BaseModel):
    """Frozen keyword arguments that refuse a bad one with a single sentence."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            first = error.errors()[0]
            name, problem = "".join(map(str, first["loc"][:1])), first["msg"].removeprefix("Value error, ")
            if first["type"] == "extra_forbidden":
                problem = f"there is no setting {name!r}; there are {', '.join(type(self).model_fields)}"
            elif name:
                problem = f"{name} is {first['input']!r}: {problem[0].lower()}{problem[1:]}"
            raise ValueError(problem) from None


class TowerSettings(Choices):
    tower_seed: int = Field(-1, ge=-1, lt=NUMBERED_TOWERS)
    """The tower to play. -1 draws a new one for each episode, and never one of the numbered towers."""
    starting_floor: int = Field(0, ge=0, lt=FLOORS)
    """The floor that an episode starts on, with the same time on the clock as on floor 0."""
    total_floors: int = Field(FLOORS, ge=1, le=FLOORS)
    """The episode ends on leaving the floor below this number."""
    rewards: Literal["dense", "sparse", "paper"] = "dense"
    """Beside 1 for a floor: 0.1 for a key or a door leaf; nothing; or 1 for a key and 0.1 for a leaf or an orb."""
    lighting_type: int = Field(1, ge=0, le=2)
    """No sun, mild variation or extreme variation."""
    visual_theme: int = Field(1, ge=0, le=2)
    """The default theme only, themes by floor, or a random one for each floor."""
    agent_perspective: int = Field(1, ge=0, le=1)
    """First person or third."""
    allowed_rooms: int = Field(2, ge=0, le=2)
    """Plain rooms, also keys, or also puzzles."""
    allowed_modules: int = Field(2, ge=0, le=2)
    """Empty rooms, easy obstacles or all of them."""
    allowed_floors: int = Field(2, ge=0, le=2)
    """Linear plans, also branches, or also loops."""
    default_theme: int = Field(0, ge=0, lt=len(Theme))
    """Ancient, Moorish, Industrial, Modern or Future."""
    use_ancient: bool = True
    """This and the next four choose the themes that `visual_theme` 2 draws from."""
    use_moorish: bool = True
    use_industrial: bool = True
    use_modern: bool = True
    use_future: bool = True
    train_mode: bool = True
    """Accepted for Obstacle Tower's sake. The game is the same at any speed, so it changes nothing."""
    clock: bool = True
    """Whether time runs down."""
    head_start: float = Field(0, ge=0, le=1)
    """For a curriculum: above 0, an episode begins in its floor's puzzle room, with this share of the pushing done."""
    floor_file: Path | None = None
    """A floor written by hand (docs/floor-files.md), to play in place of the tower. Leaving it ends the episode."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.starting_floor >= self.total_floors:
            raise ValueError(f"starting_floor is {self.starting_floor}, but total_floors is only {self.total_floors}")
        if self.visual_theme == 2 and not self.theme_pool:
            raise ValueError("visual_theme is 2, but every use_<theme> setting is off")
        return self

    @property
    def theme_pool(self) -> int:
        return sum(getattr(self, f"use_{theme.name.lower()}") << theme for theme in Theme)

    def changed(self, options: Mapping[str, Any]) -> Self:
        """These settings with others laid over them, under our names or Obstacle Tower's hyphenated ones."""
        if not options:
            return self
        changes = {str(name).replace("-", "_"): value for name, value in options.items()}
        if "dense_reward" in changes:
            dense = changes.pop("dense_reward")
            if dense not in (0, 1) or "rewards" in changes:
                raise ValueError(f"dense_reward is {dense!r}: it should be 0 or 1, and cannot be given with rewards")
            changes["rewards"] = "dense" if dense else "sparse"
        return type(self)(**self.model_dump() | changes)

    def as_record(self, record: Record) -> tuple:
        """The values of a world's `settings` record, in its order."""
        payments = dict(zip(("key_reward", "door_reward", "orb_reward"), PAYMENTS[self.rewards], strict=True))
        return tuple(payments[name] if name in payments else getattr(self, name) for name in record.dtype.names)
