"""What long commands show while they work. It goes to standard error, so that standard output holds only results."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

FIRST_LOG_SECONDS, LOG_SECONDS = 3.0, 30.0  # Before and between lines, where there is no terminal to redraw a bar on.
LEFT, LEFT_AT_MOST = PROGRESS_ENDINGS = "left", "left at most"


def say(message: str) -> None:
    Console(stderr=True).print(message, markup=False, highlight=False, soft_wrap=True)


@contextmanager
def progress(title: str, total: int, at_most: bool = False) -> Iterator[Callable[[int, str], None]]:
    """Yields a function that takes the amount done so far and a note to show beside it."""
    console, remaining = Console(stderr=True), LEFT_AT_MOST if at_most else LEFT
    columns = TextColumn(title), BarColumn(20), TaskProgressColumn(), TextColumn("{task.description}")
    with Progress(
        *columns,
        TimeRemainingColumn(),
        TextColumn(remaining),
        console=console,
        refresh_per_second=2,
        disable=not console.is_terminal,
    ) as bar:
        number, logged_at = bar.add_task("", total=total), time.monotonic() + FIRST_LOG_SECONDS - LOG_SECONDS
        task = bar.tasks[0]

        def show(done: int, note: str) -> None:
            nonlocal logged_at
            if not task.completed:  # Work that an earlier command did says nothing about the speed.
                bar.reset(number, completed=done)
            bar.update(number, completed=done, description=note)
            left = task.time_remaining
            if not console.is_terminal and left is not None and time.monotonic() - logged_at >= LOG_SECONDS:
                say(f"{title} {task.percentage:3.0f}%  {note}  {left // 60:.0f}:{left % 60:02.0f} {remaining}")
                logged_at = time.monotonic()

        yield show
