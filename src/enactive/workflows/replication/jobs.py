"""A plan as jobs that each make one piece of the study's folder. Imports nothing heavy."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from enactive.data.files import check_claim, whole
from enactive.learning.config import METRICS
from enactive.workflows.presets import RUN_KIND, RUN_VERSION, WEIGHTS, ControlConfig, Device, RunConfig
from enactive.workflows.replication.plan import AGENT, Condition, Plan

# Seconds on one core of the machine in docs/performance.md.
ACTING_STEP, LEARNING_STEP, STARTING, MEASURING, RECORDING = 20e-6, 38e-6, 3.0, 35.0, 12.0
ACTING_CALL = 450e-6  # Shared by the worlds that are stepped together.
WORK = {"agent": 1.0, "clone": 1.0, "classifier": 1.0, "autoencoder": 3.0}  # In each step of learning.
USUAL_PASSES = 30  # Of a control that stops by itself.


@dataclass(frozen=True)
class Job:
    """Paths are from the study's folder. A job is done once its `result` exists, which is written whole."""

    name: str
    result: str
    seconds: float
    task: dict[str, Any]
    after: tuple[str, ...] = ()
    steps: int = 0  # That a training job is expected to take.


def run_name(condition: str, seed: int) -> str:
    return f"{condition}-seed{seed}"


def plan_jobs(plan: Plan) -> Iterator[Job]:
    """Each comes after all that it needs."""
    file, agents = plan.file, plan.conditions[AGENT].seeds
    for condition, seed in plan.runs():
        name, actor = run_name(condition.name, seed), condition.role.actor and run_name(condition.role.actor, seed)
        task: dict[str, Any] = {"do": "train", "run": name, "actor": actor, "learner": condition.role.learner}
        task |= {"config": condition.seeded(seed).model_dump(mode="json")}
        seconds, needs = STARTING + _seconds(condition), (f"train-{actor}",) if actor else ()
        yield Job(f"train-{name}", f"runs/{name}/{WEIGHTS}", seconds, task, needs, _steps(condition.config))
    world, stand_in = plan.base.model_dump(mode="json"), plan.base.stand_in
    for name in (stand_in, *(run_name(AGENT, seed) for seed in agents)):
        task = {"do": "record", "run": name, "config": world, "frames": file.frames}
        yield Job(f"record-{name}", f"recordings/{name}.h5", RECORDING, task, (f"train-{name}",) * (name != stand_in))
    for condition, seed in plan.runs():
        name, agent = run_name(condition.name, seed), run_name(AGENT, seed)
        partner = _other_seed(plan, seed)
        other = None if partner is None else run_name(AGENT, partner)
        task = {"do": "measure", "run": name, "config": world, "agent": agent, "other": other}
        task |= {"towers": file.towers, "per_label": file.per_label}
        after = (f"train-{name}", f"record-{stand_in}", f"record-{agent}", *[f"train-{other}"] * bool(other))
        yield Job(f"measure-{name}", measured_folder(plan, condition, seed), MEASURING, task, after)


def still_to_do(job: Job, folder: Path) -> Job:
    """With only the seconds that a run has left, if it was stopped part of the way."""
    result = folder / job.result
    log = result.with_name(METRICS)
    if not job.steps or result.exists() or not log.exists():
        return job
    rows = log.read_bytes().split(b"\n")[1:-1]  # The last may be cut short.
    if not rows or not (step := rows[-1].partition(b",")[0]).isdigit():
        return job
    return replace(job, seconds=STARTING + (job.seconds - STARTING) * max(1 - int(step) / job.steps, 0))


def measured_folder(plan: Plan, condition: Condition, seed: int) -> str:
    """Named after the other seed whose actions it is tested against, since a plan can change that."""
    other = _other_seed(plan, seed)
    return f"measured/{run_name(condition.name, seed)}-beside-{'none' if other is None else other}"


def _other_seed(plan: Plan, seed: int) -> int | None:
    return next((each for each in plan.conditions[AGENT].seeds if each != seed), None)


def _seconds(condition: Condition) -> float:
    config, work = condition.config, WORK[condition.role.learner]
    if isinstance(config, RunConfig):
        return config.steps * step_seconds(config, work)
    return _size(config) * (_steps(config) * work * LEARNING_STEP + 4 * config.frames * ACTING_STEP)


def _steps(config: RunConfig | ControlConfig) -> int:
    if isinstance(config, RunConfig):
        return config.steps
    return min(config.steps or USUAL_PASSES * config.frames, config.epochs * config.frames)


def step_seconds(config: RunConfig, work: float = WORK[AGENT]) -> float:
    work *= 1 + (config.motive != "reward") * 1.5 + config.separate_value + bool(config.memory) / 2
    return ACTING_CALL / config.envs + _size(config) * (ACTING_STEP + config.epochs * work * LEARNING_STEP)


def _size(config: RunConfig | ControlConfig) -> float:
    return 0.3 + 0.7 * (config.image_size / 64) ** 2


def check_runs(folder: Path, jobs: list[Job]) -> None:
    """Refuse a plan that gives other settings to a run that the folder already holds."""
    for task in (job.task for job in jobs if job.task["do"] == "train"):
        settings = {"learner": task["learner"], **task["config"]}
        check_claim(folder / "runs" / task["run"], RUN_KIND, RUN_VERSION, settings, ignored=["collector"])


def describe(folder: Path, job: Job, device: Device) -> Path:
    path = folder / "jobs" / f"{job.name}.json"
    with whole(path) as draft:
        draft.write_text(json.dumps({"result": job.result, "device": device, **job.task}), encoding="utf-8")
    return path
