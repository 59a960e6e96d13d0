"""Jobs that yield rows for named tables, and the running of them on all cores."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain

import pandas as pd
from threadpoolctl import threadpool_limits

from enactive.data.tables import ANALYSIS_TABLES

MOST_WORKERS = 4  # Each holds a few copies of one code.

Pieces = Iterator[tuple[str, pd.DataFrame]]  # Rows for named tables, computed only when iterated.


@contextmanager
def job_pool() -> Iterator[ThreadPoolExecutor]:
    """One thread a job: sums keep their order, so the results do not depend on the number of cores."""
    workers = min(MOST_WORKERS, os.cpu_count() or 1)
    # BLAS takes its limit for the process and OpenMP for each thread.
    with threadpool_limits(1), ThreadPoolExecutor(workers, initializer=lambda: threadpool_limits(1)) as pool:
        yield pool


def gather(jobs: Iterable[Pieces]) -> dict[str, pd.DataFrame]:
    """All tables that have any rows, with the rows in the order of the jobs."""
    gathered = defaultdict(list)
    with job_pool() as pool:
        for name, rows in chain.from_iterable(pool.map(_run, jobs)):
            gathered[name].append(rows)
    return {name: pd.concat(gathered[name], ignore_index=True) for name in ANALYSIS_TABLES if name in gathered}


def _run(job: Pieces) -> list[tuple[str, pd.DataFrame]]:
    return [(name, rows[ANALYSIS_TABLES[name]]) for name, rows in job if len(rows)]


def keyed(pieces: Pieces, **key: str) -> Pieces:
    for name, rows in pieces:
        yield name, rows.assign(**key)


def omitted(subject: str, analysis: str, reason: str) -> tuple[str, pd.DataFrame]:
    return "omitted", pd.DataFrame([{"subject": subject, "analysis": analysis, "reason": reason}])
