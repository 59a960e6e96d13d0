"""People's answers: the lab's .mat files, tables of trials, and tables of scores."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.io import loadmat

from enactive.data.sheets import Sheet, column_name, read_sheet

TASKS, TIMED, UNLIMITED = ("absolute", "relative", "pointing"), "3s", "unlimited"
TIMES = {"3s": TIMED, "3": TIMED, "3sec": TIMED, "inf": UNLIMITED, "infinite": UNLIMITED, UNLIMITED: UNLIMITED}
BLOCKS = {f"{task}_{word}": (task, time) for task in TASKS for word, time in TIMES.items()}
SIDES = {"up": "up", "down": "down"}
DECISIONS = SIDES | dict.fromkeys(("timeout", "none", ""), "timeout")
PERSON = dict.fromkeys(("vp", "subject", "subjno", "id"), "participant") | {"session": "visit"}
# The lab's names for what a trial shows, and ours.
SHOWN = {
    "house_nr": "house",
    "correct_angle": "correct_angle",
    "wrong_angle": "wrong_angle",
    "prime_nr": "prime",
    "target_nr": "target",
    "targetnr_correct": "correct_target",
    "targetnr_wrong": "wrong_target",
    "pointingangle_correct": "pointing_angle",
    "pointingangle_wrong": "wrong_pointing_angle",
}
DETAILS = tuple(SHOWN.values())
WHO, BLOCK = ["participant", "group", "visit"], ["task", "time"]
TRIAL_LAYOUT = ("participant", "task", "time", "correct", "decision")
MOST_MAT_BYTES = 10 << 20


class Answers(NamedTuple):
    """`scores` has a row for each block of each visit. `trials` has one for each trial, of those that are known."""

    scores: pd.DataFrame
    trials: pd.DataFrame


def read_answers(paths: Sequence[Path], block_trials: int) -> Answers:
    scores, trials = [], []
    for path in paths:
        layouts = [TRIAL_LAYOUT, *(("participant", block) for block in BLOCKS)]
        try:
            sheet = _read_mat(path) if path.suffix.lower() == ".mat" else read_sheet(path, layouts, PERSON | SHOWN)
        except ValueError as error:
            usual = f"{', '.join(TRIAL_LAYOUT)}; or participant and scores such as absolute_3s"
            raise ValueError(re.sub("(no header that names the columns) .*", rf"\1 {usual}", str(error))) from None
        if "decision" in sheet:
            trials.append(_trials(sheet))
            counts = {"correct": ("right", "sum"), "trials": ("right", "size"), "timeouts": ("timeout", "sum")}
            scores.append(
                trials[-1].groupby(WHO + BLOCK, as_index=False, sort=False).agg(**counts).assign(file=str(path))
            )
        else:
            scores.append(_scores(sheet, block_trials).assign(file=str(path)))
    none = pd.DataFrame(columns=[*WHO, *BLOCK, *DETAILS, "right", "timeout"])
    return Answers(pd.concat(scores, ignore_index=True), pd.concat(trials, ignore_index=True) if trials else none)


def _who(sheet: Sheet) -> pd.DataFrame:
    return pd.DataFrame({name: sheet.words(name, optional=name not in sheet) for name in WHO})


def _trials(sheet: Sheet) -> pd.DataFrame:
    decisions = sheet.choices("decision", DECISIONS)
    table = _who(sheet).assign(
        task=sheet.choices("task", {task: task for task in TASKS}),
        time=sheet.choices("time", TIMES),
        **{name: sheet.numbers(name, optional=True) for name in DETAILS},
        right=decisions == sheet.choices("correct", SIDES),
        timeout=decisions == "timeout",
    )
    if "trial" in sheet:
        again = table[WHO + BLOCK].assign(trial=sheet.numbers("trial")).duplicated()
        sheet.refuse("trial", again, "a number that this participant's block has not had; is a visit column missing?")
    return table


def _scores(sheet: Sheet, block_trials: int) -> pd.DataFrame:
    blocks, who = [], _who(sheet)
    for name in (name for name in sheet.cells if name in BLOCKS):
        correct = sheet.numbers(name, optional=True)
        wrong = correct.notna() & ((correct % 1 != 0) | ~correct.between(0, block_trials))
        sheet.refuse(name, wrong, f"a count of right answers from 0 to {block_trials}; --trials sets that limit")
        block = dict(zip(BLOCK, BLOCKS[name], strict=True))
        blocks.append(
            who.assign(**block, correct=correct, trials=block_trials, timeouts=np.nan).dropna(subset="correct")
        )
    return pd.concat(blocks).sort_index(kind="stable")


def _read_mat(path: Path) -> Sheet:
    """As a table whose lines are its trials. The participant's code ends the file's name."""
    if not path.is_file() or path.stat().st_size > MOST_MAT_BYTES:
        raise ValueError(f"{path}: no such file, or it is over {MOST_MAT_BYTES >> 20} MB")
    try:
        rows = [
            {"task": task, "time": block.removeprefix("Trial_"), **trial}
            for task, blocks in loadmat(path, simplify_cells=True)["Output"].items()
            for block, trials in blocks.items()
            for trial in ([trials] if isinstance(trials, dict) else trials)
        ]
    except Exception as error:  # SciPy raises whatever a damaged file makes it stumble over.
        wanted = "Output.TASK.Trial_3s and Trial_Inf, saved as MATLAB's v7 or earlier"
        raise ValueError(f"{path} is not one of the lab's task files, with {wanted} ({error!r})") from None
    cells = pd.DataFrame(rows, range(1, len(rows) + 1)).rename(columns=column_name).rename(columns=SHOWN)
    cells = cells.map(lambda cell: None if np.size(cell) == 0 or pd.isna(np.ravel(cell)[0]) else str(cell))
    if missing := [name for name in TRIAL_LAYOUT[1:] if name not in cells]:
        raise ValueError(f"{path} holds no trials with a field {missing[0]}")
    return Sheet(path, cells.assign(participant=path.stem.rpartition("_")[2]))
