"""`enactive study FILE.toml`: run what the folder still lacks of a plan, then write its tables and report."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from enactive.data.files import check_claim, claim
from enactive.learning.hardware import choose_device
from enactive.tower.rendering.renderer import available_cores
from enactive.workflows.evaluate import check_towers
from enactive.workflows.presets import Device
from enactive.workflows.progress import PROGRESS_ENDINGS, say
from enactive.workflows.record import check_frames
from enactive.workflows.replication.forecast import Forecast
from enactive.workflows.replication.jobs import Job, check_runs, describe, plan_jobs, still_to_do
from enactive.workflows.replication.launchers import Process, Queued, Started, slurm_executor
from enactive.workflows.replication.pace import measure_pace
from enactive.workflows.replication.plan import Plan, read_plan
from enactive.workflows.replication.summary import summarise
from enactive.workflows.report import report
from enactive.workflows.runs import check_world
from enactive.workflows.stimuli import check_per_label
from enactive.workflows.world import World

KIND, VERSION = "replication", 1
MOST_QUEUED, LOCAL_PAUSE, SLURM_PAUSE = 100, 0.2, 10.0
REPORT_EVERY = 900.0  # Seconds. A report takes a few, during which no job is started.
WORTH_TIMING = 120.0  # Planned seconds of training.
LONGEST_SILENCE = 300.0  # Seconds, after which each running job's own progress is passed on.


def replicate(
    plan: Path | str,
    out: Path | str,
    *,
    jobs: int | None = None,
    device: Device = "auto",
    slurm: bool = False,
    dry_run: bool = False,
) -> Path | None:
    """Run the study of a TOML file, or `standard`, and return its report's path. `jobs` run at once.

    If some fail, the others still run and are reported, and then a ValueError names those that failed.
    """
    planned, folder = read_plan(plan), Path(out).resolve()
    file, wanted = planned.file, [still_to_do(job, folder) for job in plan_jobs(planned)]
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs is {jobs}; it must be at least 1")
    _check(planned)
    if not slurm:
        choose_device(device)
    shared = planned.base.model_dump(mode="json", include=set(World.model_fields))
    shared |= file.model_dump(include={"frames", "towers", "per_label"})
    check_claim(folder, KIND, VERSION, shared)
    check_runs(folder, wanted)
    at_once = jobs or (MOST_QUEUED if slurm else available_cores())
    start: Callable[[Path], Started] = partial(Queued, slurm_executor(folder, file.slurm)) if slurm else Process
    missing = [job for job in wanted if not (folder / job.result).exists()]
    _list_conditions(planned)
    pace = None if slurm else _first_pace(planned, missing, at_once, device)
    lasting = f", {at_once} at a time: {Forecast(missing, at_once, pace).words(0)}" + " on fast cores" * (not pace)
    say(f"{len(missing)} of {len(wanted)} jobs to run" + lasting * bool(missing))
    if dry_run:
        return None
    with claim(folder, KIND, VERSION, shared):
        pause = SLURM_PAUSE if slurm else LOCAL_PAUSE
        sum_up = partial(_sum_up, planned, folder)
        failed = run_jobs(
            folder, wanted, lambda job: start(describe(folder, job, device)), at_once, pause, sum_up, pace
        )
        page = sum_up()
    if failed:
        rest = f" {page} has the rest." if page else ""
        raise ValueError(f"these jobs failed: {', '.join(failed)}. The same command tries them again.{rest}")
    return page


def _first_pace(plan: Plan, missing: list[Job], at_once: int, device: Device) -> float | None:
    training = [job for job in missing if job.task["do"] == "train"]
    if sum(job.seconds for job in training) < WORTH_TIMING:
        return None
    actors = {name for job in training for name in job.after}  # None runs beside those that follow it.
    together = min(at_once, sum(job.name not in actors for job in training))
    return max(together / available_cores(), 1) * measure_pace(plan, device)


def _sum_up(plan: Plan, folder: Path) -> Path | None:
    return report(folder) if summarise(plan, folder) else None


def _check(plan: Plan) -> None:
    check_frames(plan.file.frames)
    check_towers(plan.file.towers)
    check_per_label(plan.file.per_label)
    for config in {(each.config.world, each.config.encoder): each.config for each in plan.conditions.values()}.values():
        check_world(config.allowed())


def _list_conditions(plan: Plan) -> None:
    width = max(map(len, plan.conditions))
    for name, condition in plan.conditions.items():
        say(f"{name:{width}}  seeds {' '.join(map(str, condition.seeds))}  {condition.role.about}")


def run_jobs(
    folder: Path,
    jobs: list[Job],
    start: Callable[[Job], Started],
    at_once: int,
    pause: float,
    sum_up: Callable[[], Path | None],
    pace: float | None = None,
) -> list[str]:
    """Start each job once all that it needs are done, measuring before further training. Returns those that failed."""
    done = {job.name for job in jobs if (folder / job.result).exists()}
    missing = [job for job in jobs if job.name not in done]
    waiting, forecast = sorted(missing, key=lambda job: job.task["do"] == "train"), Forecast(missing, at_once, pace)
    # Other jobs are mostly imports and compiling, and a run that has a folder has done some of its work.
    typical = {job.name for job in missing if job.task["do"] == "train" and not (folder / job.result).parent.exists()}
    failed: list[str] = []
    running: list[tuple[Job, Started]] = []
    unreported, due, spoke_at = False, time.monotonic() + REPORT_EVERY, time.monotonic()
    try:
        while True:
            for job in [job for job in waiting if done.issuperset(job.after)][: at_once - len(running)]:
                waiting.remove(job)
                forecast.start(job, time.monotonic())
                running.append((job, start(job)))
            if not running:
                return failed
            if unreported and time.monotonic() >= due:
                _report_so_far(sum_up)
                unreported, due = False, time.monotonic() + REPORT_EVERY
            if time.monotonic() - spoke_at >= LONGEST_SILENCE:
                _pass_on_progress(running)
                spoke_at = time.monotonic()
            time.sleep(pause)
            for job, started in [each for each in running if each[1].ended()]:
                running.remove((job, started))
                spoke_at = time.monotonic()
                if (folder / job.result).exists():
                    done.add(job.name)
                    unreported |= job.task["do"] == "measure"
                    forecast.finish(job, time.monotonic(), job.name in typical)
                    left = f"  {forecast.words(time.monotonic())} left" * bool(forecast.pace and forecast.left)
                    say(f"[{len(done)}/{len(jobs)}] {job.name}{left}")
                else:
                    failed.append(job.name)
                    forecast.drop(job)
                    say(f"{job.name} failed: {_last_words(started.log)} ({started.log})")
    finally:
        for _, started in running:
            started.stop()


def _report_so_far(sum_up: Callable[[], Path | None]) -> None:
    try:
        say(f"the results so far are in {sum_up()}")
    except Exception as error:  # Hours of training must not stop for a page. The last report still raises.
        say(f"the results so far could not be written, and the jobs go on: {error}")


def _pass_on_progress(running: list[tuple[Job, Started]]) -> None:
    for job, started in running:
        if (line := _last_line(started.log)).endswith(PROGRESS_ENDINGS):
            say(f"  {job.name}: {line}")


def _last_words(log: Path) -> str:
    line = _last_line(log)
    return line if line and not line.endswith(PROGRESS_ENDINGS) else "it was stopped from outside"


def _last_line(log: Path) -> str:
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    return text.rstrip().rpartition("\n")[2]
