"""How long a study has left: at the pace that it is given, and then at the pace that its own training has kept."""

from collections.abc import Sequence

from enactive.workflows.replication.jobs import Job

ENOUGH = 60.0  # Planned seconds. In less, compiling would pass for a slow computer.


class Forecast:
    """Of `jobs`, each of which comes after all that it needs. Times are seconds on any one clock."""

    def __init__(self, jobs: Sequence[Job], at_once: int, pace: float | None = None) -> None:
        self.left, self.at_once = {job.name: job for job in jobs}, at_once
        self.pace = pace  # Seconds taken for each one planned, once that is known.
        self.starts: dict[str, float] = {}
        self.planned = self.taken = 0.0

    def start(self, job: Job, now: float) -> None:
        self.starts[job.name] = now

    def finish(self, job: Job, now: float, typical: bool) -> None:
        """Only a `typical` job sets the pace."""
        del self.left[job.name]
        if typical:
            self.planned, self.taken = self.planned + job.seconds, self.taken + now - self.starts[job.name]
        if self.planned >= ENOUGH:
            self.pace = self.taken / self.planned

    def drop(self, failed: Job) -> None:
        """With all that wait for it."""
        lost = {failed.name}
        for job in self.left.values():
            if lost.intersection(job.after):
                lost.add(job.name)
        self.left = {name: job for name, job in self.left.items() if name not in lost}

    def seconds(self, now: float) -> float:
        pace, work = self.pace or 1, 0.0
        ends: dict[str, float] = {}  # With cores to spare, the longest chain of jobs is what takes the time.
        for name, job in self.left.items():
            own = max(pace * job.seconds - (now - self.starts.get(name, now)), 0)
            work, ends[name] = work + own, own + max((ends.get(each, 0) for each in job.after), default=0)
        return max([work / self.at_once, *ends.values()])

    def words(self, now: float) -> str:
        minutes = self.seconds(now) / 60
        return f"about {minutes / 60:.1f} hours" if minutes > 90 else f"about {max(minutes, 1):.0f} min"
