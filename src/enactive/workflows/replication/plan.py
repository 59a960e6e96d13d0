"""A study's TOML file, checked and unfolded into conditions with their whole configurations. Imports nothing heavy."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from enactive.data.files import check_version
from enactive.tower.settings import Choices
from enactive.workflows.presets import (
    FRAMES,
    PER_LABEL,
    TOWERS,
    Control,
    ControlConfig,
    Preset,
    RunConfig,
    configure,
    matched_control,
    yoked_config,
)
from enactive.workflows.world import OWN_FIELDS

VERSION = 1
AGENT = "agent"  # Every study has it: all networks are also measured on its frames.
STANDARD, BUILT_IN = Path(__file__).with_name("standard.toml"), Path(__file__).with_name("conditions.toml")
MOST_RUNS, MOST_CONDITIONS, MOST_BYTES = 2000, 100, 1 << 20
NAME, RESERVED = re.compile(r"[a-z][a-z0-9_]{0,39}"), ("untrained", "random")
Seeds = Annotated[tuple[Annotated[int, Field(ge=0, lt=2**32, strict=True)], ...], Field(min_length=1)]
Word = Annotated[str, Field(pattern=r"^[\w.:,=-]+$")]


class Slurm(Choices):
    """What each job asks for. One that runs out of time is queued again, and goes on from its checkpoint."""

    partition: Word | None = None
    account: Word | None = None
    qos: Word | None = None
    gres: Word | None = None
    minutes: int = Field(120, ge=5)
    memory_gb: int = Field(4, ge=1)


class File(Choices):
    version: int = VERSION
    preset: Preset = "quick"
    seeds: Seeds = (0, 1, 2)
    conditions: tuple[str, ...] = ()
    control_seeds: Seeds | None = None
    controls: tuple[str, ...] = ()
    settings: dict[str, Any] = Field(default_factory=dict)
    watchers: dict[str, Any] = Field(default_factory=dict)
    condition: dict[str, dict[str, Any]] = Field(default_factory=dict)
    frames: int = FRAMES
    towers: int = TOWERS
    per_label: int = PER_LABEL
    slurm: Slurm = Slurm()


class Role(Choices):
    """The keys of a condition that are not settings of its learner."""

    about: str = ""
    learner: Literal["agent"] | Control = "agent"
    actor: str | None = None
    against: str = AGENT
    judged: bool = False
    primary: bool = False
    seeds: Seeds | None = None


@dataclass(frozen=True)
class Condition:
    name: str
    role: Role
    changes: dict[str, Any]
    config: RunConfig | ControlConfig
    seeds: tuple[int, ...] = ()

    def seeded(self, seed: int) -> RunConfig | ControlConfig:
        return self.config.changed({"seed": seed})


@dataclass(frozen=True)
class Plan:
    file: File
    base: RunConfig
    conditions: dict[str, Condition]

    def runs(self) -> Iterator[tuple[Condition, int]]:
        return ((condition, seed) for condition in self.conditions.values() for seed in condition.seeds)


def read_plan(path: Path | str) -> Plan:
    """`standard` names the plan that comes with enactive."""
    path = STANDARD if path == "standard" else Path(path)
    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path} is not a study's file: there is no such file, or it is over 1 MB")
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if not content:
            raise ValueError("it is empty; name some seeds and conditions")
        if isinstance(content.get("version"), int):
            check_version(Path("it"), content["version"], VERSION)
        return unfold(File(**_beside(path.resolve().parent, content)))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _beside(folder: Path, table: Mapping[str, Any]) -> dict[str, Any]:
    """With each floor file's path taken from the study's file, wherever the command runs."""
    tables = {key: _beside(folder, value) for key, value in table.items() if isinstance(value, dict)}
    named = table.get("floor_file")
    return {**table, **tables, **({"floor_file": str(folder / named)} if isinstance(named, str) else {})}


def unfold(file: File) -> Plan:
    if "seed" in file.settings or "seed" in file.watchers:
        raise ValueError("a study has seeds, such as seeds = [0, 1, 2], and no single seed")
    unfolding = _Unfolding(file)
    listed = dict.fromkeys((AGENT, *file.conditions), file.seeds)
    listed |= {name: file.control_seeds or file.seeds for name in file.controls if name not in listed}
    for name in dict.fromkeys((*listed, *file.condition)):
        for condition in unfolding.variants(name):
            unfolding.add(condition, condition.role.seeds or listed.get(name, file.seeds))
    plan = Plan(file, unfolding.base, unfolding.conditions)
    runs = sum(len(condition.seeds) for condition in plan.conditions.values())
    if runs > MOST_RUNS or len(plan.conditions) > MOST_CONDITIONS:
        limits = f"the limits are {MOST_CONDITIONS} and {MOST_RUNS:,}"
        raise ValueError(f"it has {len(plan.conditions)} conditions and {runs:,} runs; {limits}")
    return plan


class _Unfolding:
    def __init__(self, file: File) -> None:
        self.file, self.base = file, configure(file.preset, _with_none(file.settings))
        self.built_in = tomllib.loads(BUILT_IN.read_text(encoding="utf-8"))
        self.conditions: dict[str, Condition] = {}

    def add(self, condition: Condition, seeds: tuple[int, ...], needing: tuple[str, ...] = ()) -> None:
        """With the same seeds of all that it follows or is compared with, which come first."""
        if condition.name in needing:
            raise ValueError(f"the conditions {' and '.join(needing)} are compared with each other in a circle")
        if condition.name != AGENT:
            for name in filter(None, (AGENT, condition.role.actor, condition.role.against)):
                self.add(self._single(name, ()), seeds, (*needing, condition.name))
        before = self.conditions.get(condition.name, condition).seeds
        self.conditions[condition.name] = replace(condition, seeds=tuple(dict.fromkeys((*before, *seeds))))

    def variants(self, name: str, following: tuple[str, ...] = ()) -> list[Condition]:
        """One for each combination of its swept settings."""
        keys = self._keys(name, ())
        try:
            swept = dict(_swept(keys.pop("sweep", {})))
            role = Role(**{key: keys.pop(key) for key in Role.model_fields if key in keys})
            if name == AGENT and (swept or role.learner != AGENT or role.actor):
                raise ValueError("it must stay one acting agent; make another that is like it")
            found: list[Condition] = []
            for values in product(*swept.values()):
                changes, label = dict(keys), name
                for path, value in zip(swept, values, strict=True):
                    changes = _merged(changes, {path[0]: {path[1]: value}} if path[1:] else {path[0]: value})
                    label += f"-{path[-1]}={value}"
                if not re.fullmatch(r"[\w.=+-]{1,150}", label) or len(found) == MOST_CONDITIONS:
                    raise ValueError(f"a sweep takes at most {MOST_CONDITIONS} numbers or plain words")
                found.append(Condition(label, role, changes, self._config(role, changes, (*following, name))))
        except ValueError as error:
            raise ValueError(f"the condition {name}: {error}") from None
        return found

    def _single(self, name: str, following: tuple[str, ...]) -> Condition:
        if name in following:
            raise ValueError(f"{name} follows itself")
        first, *_ = self.variants(name, following)
        if first.name != name:
            raise ValueError(f"{name} is a sweep, so no other condition can follow it or be compared with it")
        return first

    def _keys(self, name: str, likening: tuple[str, ...]) -> dict[str, Any]:
        """The file's, over the built-in ones of that name, over those of the condition that it is like."""
        known = self.built_in | self.file.condition
        if not isinstance(name, str) or name not in known:
            raise ValueError(f"there is no condition {name!r}; there are {', '.join(known)}")
        if not NAME.fullmatch(name) or name in RESERVED:
            raise ValueError(f"{name!r} cannot name a condition; use small letters, digits and _, and not {RESERVED}")
        if name in likening:
            raise ValueError(f"the condition {name} is like itself")
        own = _merged(self.built_in.get(name, {}), self.file.condition.get(name, {}))
        inherited = self._keys(own.pop("like"), (*likening, name)) if "like" in own else {}
        return _merged({key: value for key, value in inherited.items() if key not in ("about", "judged")}, own)

    def _config(self, role: Role, changes: dict[str, Any], following: tuple[str, ...]) -> RunConfig | ControlConfig:
        acts, changes = role.learner == AGENT and "yoke" not in changes, _with_none(changes)
        if shared := {"seed", "env", "image_size", *OWN_FIELDS, *["steps"] * acts} & set(changes):
            raise ValueError(f"compared conditions share their {min(shared)}, so it cannot differ in one")
        if acts != (role.actor is None):
            raise ValueError("an agent with an actor needs a yoke" if acts else 'it needs an actor, such as "agent"')
        if role.judged and role.learner != AGENT:
            raise ValueError("the claims are about agents, so only an agent can be judged")
        if role.actor is None:
            return self.base.changed(changes)
        actor = self._single(role.actor, following)
        if actor.role.learner != AGENT or not isinstance(actor.config, RunConfig):
            raise ValueError(f"its actor, {actor.name}, is no agent")
        if "yoke" in changes:
            return yoked_config(role.learner, actor.config, changes)
        return matched_control(self.file.preset, actor.config).changed(_merged(_with_none(self.file.watchers), changes))


def _merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Only `tower` is merged key by key."""
    towers = [each["tower"] for each in (under, over) if isinstance(each.get("tower"), dict)]
    return {**under, **over, **({"tower": towers[0] | towers[1]} if len(towers) == 2 else {})}


def _with_none(settings: Mapping[str, Any]) -> dict[str, Any]:
    """TOML has no null."""
    if not isinstance(settings.get("tower", {}), dict):
        raise ValueError("tower must be a table, as in tower.total_floors = 1")
    return {key: None if value == "none" else value for key, value in settings.items()}


def _swept(sweep: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], list]]:
    if isinstance(sweep, dict) and path in ((), ("tower",)):
        for key, values in sweep.items():
            yield from _swept(values, (*path, key))
    elif path and isinstance(sweep, list) and sweep:
        yield path, sweep
    else:
        raise ValueError("a sweep gives a list for each setting, as in sweep.learning_rate = [1e-4, 1e-3]")
