"""Checks of the eye tracker's error, in degrees, and how it drifts after a calibration."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from enactive.data.sheets import read_sheet, read_text

FILE_NAME, TABLE = re.compile(r"validation2D_(\w+?)_(\d+)\.txt", re.IGNORECASE), "validation.csv"
COLUMNS = ["participant", "check", "points_checked", "minutes", "since_calibration", "error", "horizontal", "vertical"]
NUMBER = r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"


def read_validations(paths: Iterable[Path]) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """All checks in order, and (participant, problem) for each of the lab's files that cannot be read."""
    rows, problems = [], []
    for path in paths:
        if parts := FILE_NAME.fullmatch(path.name):
            try:
                rows.append((parts[1], int(parts[2]), *_read_log(path)))
            except ValueError as error:
                problems.append((parts[1], str(error)))
        elif path.name.casefold() == TABLE:
            sheet = read_sheet(path, [("participant", "minutes", "calibrated", "error")])
            minutes, calibrated, errors = (sheet.numbers(name) for name in ("minutes", "calibrated", "error"))
            for line, participant in sheet.words("participant").items():
                timing = minutes[line], minutes[line] - calibrated[line]
                rows.append((participant, line, np.nan, *timing, errors[line], np.nan, np.nan))
    table = pd.DataFrame(rows, columns=COLUMNS).sort_values(["participant", "minutes", "check"], ignore_index=True)
    return table, problems


def _read_log(path: Path) -> tuple[float, ...]:
    """Each point's error, a label, their mean, two times, each point's offset, and the two mean offsets."""
    lines = [line.strip() for line in read_text(path, 1 << 20).splitlines()]
    numbers = [float(line) for line in lines if re.fullmatch(NUMBER, line)]
    offsets = [found.groups() for line in lines if (found := re.fullmatch(rf"\(({NUMBER}), *({NUMBER})\)", line))]
    points = len(numbers) - 5
    if points < 1 or len(offsets) != points:
        raise ValueError(f"{path.name} is cut short, or is no validation log")
    error, minutes, calibrated = numbers[points : points + 3]
    return points, minutes, minutes - calibrated, error, *np.abs(np.array(offsets, float)).mean(0)


def drift(checks: pd.DataFrame) -> dict[str, float]:
    """One person's error at the start and the end, and its gain for each minute since a calibration."""
    if checks.empty:
        return {}
    before, since = checks[checks["minutes"] == checks["minutes"].iloc[0]], checks["since_calibration"]
    slope = np.polyfit(since, checks["error"], 1)[0] if since.nunique() > 1 else np.nan
    last = checks["error"].iloc[-1] if len(before) < len(checks) else np.nan
    return {"error_at_start": before["error"].iloc[-1], "error_at_end": last, "drift_per_minute": slope}
