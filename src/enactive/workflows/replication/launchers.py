"""Where a job runs: in a process on this computer, or in a Slurm cluster's queue."""

import subprocess
import sys
from pathlib import Path
from typing import Any, Protocol

from enactive.workflows.replication.plan import Slurm

WORKER = "enactive.workflows.replication.worker"
MOST_REQUEUES = 100  # For running out of time. There is no limit for being pre-empted.


class Started(Protocol):
    log: Path

    def ended(self) -> bool: ...

    def stop(self) -> None: ...


class Process:
    def __init__(self, task: Path) -> None:
        self.log = task.with_suffix(".log")
        with self.log.open("ab") as log:
            command = [sys.executable, "-m", WORKER, str(task)]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def ended(self) -> bool:
        return self.process.poll() is not None

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


class _Resumable:
    """submitit calls `checkpoint` when Slurm warns of pre-emption or of the time limit, and queues what it returns."""

    def __call__(self, task: Path) -> None:
        from enactive.workflows.replication.worker import work

        work(task)

    def checkpoint(self, task: Path) -> Any:
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self, task)


def slurm_executor(folder: Path, slurm: Slurm) -> Any:
    try:
        import submitit
    except ImportError:
        raise ValueError("running on Slurm needs submitit; install enactive with its `slurm` extra") from None
    if submitit.SlurmExecutor.affinity() < 0:
        raise ValueError("Slurm's commands were not found; run this on a node that has sbatch, or leave out --slurm")
    executor = submitit.SlurmExecutor(folder / "jobs" / "slurm", max_num_timeout=MOST_REQUEUES)
    asked = slurm.model_dump(exclude={"minutes", "memory_gb"}, exclude_none=True)
    executor.update_parameters(time=slurm.minutes, mem=f"{slurm.memory_gb}G", cpus_per_task=1, **asked)
    return executor


class Queued:
    def __init__(self, executor: Any, task: Path) -> None:
        from submitit.core.utils import FailedJobError

        executor.update_parameters(job_name=task.stem)
        try:
            self.job = executor.submit(_Resumable(), task)
        except FailedJobError as error:
            raise ValueError(f"Slurm refused a job: {error}") from None
        self.log = self.job.paths.stderr

    def ended(self) -> bool:
        """Asked of the queue itself, which also knows a job that is waiting again, and needs no accounting database."""
        states = subprocess.run(
            ["squeue", "--noheader", "--format=%T", "--jobs", self.job.job_id], capture_output=True, text=True
        )
        return "Invalid job id" in states.stderr or not (states.returncode or states.stdout.strip())

    def stop(self) -> None:
        self.job.cancel(check=False)
