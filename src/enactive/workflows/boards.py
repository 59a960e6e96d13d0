"""`enactive tensorboard`: the log of every run under a folder, as TensorBoard's event files."""

import csv
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from enactive.learning.config import METRICS

BOARD, PAUSE_SECONDS = "tensorboard", 5.0


def tensorboard(folder: Path | str, *, follow: bool = False) -> list[Path]:
    """Write each run's `tensorboard/` anew and return those folders. With `follow`, go on until interrupted."""
    try:
        from tensorboard.summary import Writer
    except ImportError:
        raise ValueError("this needs TensorBoard; install enactive with its `tensorboard` extra") from None
    boards: dict[Path, Any] = {}
    reached: dict[Path, int] = {}
    with ExitStack() as stack:
        while True:
            for log in Path(folder).rglob(METRICS):
                if not log.with_name("run.json").exists():
                    continue
                if (place := log.with_name(BOARD)) not in boards:
                    for old in place.glob("events.out.tfevents.*"):
                        old.unlink()
                    boards[place], reached[place] = Writer(str(place)), -1
                    stack.callback(boards[place].close)
                reached[place] = _copy(log, boards[place], reached[place])
            if not follow:
                break
            time.sleep(PAUSE_SECONDS)
    if not boards:
        raise ValueError(f"{folder} holds no run with a {METRICS}")
    return sorted(boards)


def _copy(log: Path, board: Any, reached: int) -> int:
    """The whole rows beyond the step `reached`. Returns the last step."""
    try:
        for row in csv.DictReader(log.read_text(encoding="utf-8").split("\n")[:-1]):
            if (step := int(row.pop("step"))) > reached:
                for name, cell in row.items():
                    if cell:
                        board.add_scalar(name, float(cell), step)
                reached = step
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{log} is damaged ({error})") from None
    board.flush()
    return reached
