"""Houses, and the angles and distances of the trials that show them. Angles are degrees clockwise from north."""

from pathlib import Path

import numpy as np
import pandas as pd

from enactive.data.sheets import read_sheet

STEP = 30


def read_houses(path: Path) -> pd.DataFrame:
    """`east`, `north` and `orientation`, the bearing that its photo looks along, by house number."""
    layouts = [("house", "orientation", *axes) for axes in (("east", "north"), ("unity_x", "unity_z"))]
    sheet = read_sheet(path, layouts, {"orientation_deg": "orientation"})
    numbers = sheet.numbers("house")
    sheet.refuse("house", numbers.duplicated(), "a number that no other row has")
    if "east" in sheet and "north" in sheet:
        east, north = sheet.numbers("east"), sheet.numbers("north")
    else:  # In Seahaven north is -x.
        east, north = sheet.numbers("unity_z"), -sheet.numbers("unity_x")
    return pd.DataFrame({"east": east, "north": north, "orientation": sheet.numbers("orientation")}).set_axis(numbers)


def apart(one: pd.Series, other: pd.Series | float) -> pd.Series:
    """From 0 to 180."""
    return ((one - other + 180) % 360 - 180).abs()


def on_grid(angles: pd.Series) -> pd.Series:
    return (angles / STEP).round() * STEP


def _shown(houses: pd.DataFrame, numbers: pd.Series) -> pd.DataFrame:
    if len(unknown := numbers[numbers.notna() & ~numbers.isin(houses.index)]):
        raise ValueError(f"a trial shows house {unknown.iloc[0]:g}, which the table of houses lacks")
    return houses.reindex(numbers).set_axis(numbers.index)


def pointing_angles(houses: pd.DataFrame, primes: pd.Series, targets: pd.Series) -> pd.Series:
    """The arrow goes from the target back to the prime, clockwise from the way that the target's photo looks."""
    prime, target = _shown(houses, primes), _shown(houses, targets)
    bearing = np.degrees(np.arctan2(prime["east"] - target["east"], prime["north"] - target["north"]))
    return (bearing - target["orientation"]) % 360


def predictors(trials: pd.DataFrame, houses: pd.DataFrame | None) -> dict[str, pd.Series]:
    """What may make a trial easy. Each is NaN where it does not apply or is not known."""
    angle = apart(trials["correct_angle"], trials["wrong_angle"])
    angle = angle.fillna(apart(trials["pointing_angle"], trials["wrong_pointing_angle"]))
    found = {"angle": on_grid(angle), "alignment": on_grid(apart(trials["correct_angle"], 0))}
    if houses is None:
        return found
    prime, right, wrong = (
        _shown(houses, numbers)
        for numbers in (trials["prime"], trials["correct_target"].fillna(trials["target"]), trials["wrong_target"])
    )
    found["angle"] = found["angle"].fillna(on_grid(apart(right["orientation"], wrong["orientation"])))
    return found | {"distance": np.hypot(prime["east"] - right["east"], prime["north"] - right["north"])}


def checked_pointing(trials: pd.DataFrame, houses: pd.DataFrame) -> pd.DataFrame:
    """Each pointing trial's stored answer beside the one that the houses give."""
    table = trials[["prime", "target", "pointing_angle"]].dropna().drop_duplicates()
    computed = pointing_angles(houses, table["prime"], table["target"])
    table = table.astype({"prime": int, "target": int}).rename(
        columns={"prime": "prime_house", "target": "target_house"}
    )
    return table.assign(computed=computed, error=apart(computed, table["pointing_angle"]))
