"""What else is known of the participants: their groups, their questionnaires, and how well they saw each house."""

from pathlib import Path

import numpy as np
import pandas as pd

from enactive.city.tasks.answers import BLOCK, PERSON, WHO, Answers
from enactive.data.sheets import Sheet, read_sheet

# The items of the Fragebogen Räumliche Strategien (Münzer and Hölscher 2011) that make each of its scales.
FRS = {
    "global_egocentric": (1, 4, 5, 8, 10, 12, 13, 14, 15, 18),
    "survey": (2, 3, 7, 9, 11, 16, 19),
    "cardinal": (6, 17),
}


def _by_participant(path: Path, *layouts: tuple[str, ...]) -> tuple[Sheet, pd.Series]:
    sheet = read_sheet(path, layouts, PERSON)
    codes = sheet.words("participant")
    sheet.refuse("participant", codes.duplicated(), "a code that no other row has")
    return sheet, codes


def identified(answers: Answers, roster: Path | None) -> Answers:
    """With a column `person`, and the groups and visits of the roster. One person may have a code for each visit."""
    tables = [table.assign(person=table["participant"]) for table in answers]
    if roster:
        sheet, codes = _by_participant(roster, *(("participant", name) for name in ("group", "visit", "person")))
        if unknown := sorted(set(answers.scores["participant"]) - set(codes)):
            raise ValueError(f"{roster} has no row for the participant {unknown[0]}")
        known = {name: sheet.words(name).set_axis(codes) for name in ("group", "visit", "person") if name in sheet}
        tables = [
            table.assign(**{name: table["participant"].map(each) for name, each in known.items()}) for table in tables
        ]
    scores = tables[0]
    for name in WHO[1:]:
        if 0 < (blank := scores[name] == "").sum() < len(scores):
            raise ValueError(f"{scores['file'][blank].iloc[0]} gives no {name}, but other files do")
    if (twice := scores.duplicated(key := ["person", "visit", *BLOCK], keep=False)).any():
        first = scores[twice].iloc[0]
        files = " and ".join(scores.loc[(scores[key] == first[key]).all(axis=1), "file"].unique())
        raise ValueError(f"{first['person']} has two scores for {first['task']}, {first['time']}, in {files}")
    if (groups := scores.groupby("person")["group"].nunique()).max() > 1:
        raise ValueError(f"{groups.idxmax()} is in two groups; give each person a code of their own")
    return Answers(*tables)


def read_scales(path: Path) -> pd.DataFrame:
    """A row for each participant and scale. Columns frs_1 to frs_19 are items, and any others are scales."""
    sheet, codes = _by_participant(path, ("participant",))
    columns = [name for name in sheet.cells if name not in (*WHO, "person")]
    scales = pd.DataFrame({name: sheet.numbers(name, optional=True) for name in columns}, sheet.cells.index)
    if any(name.removeprefix("frs_").isdigit() for name in columns if name.startswith("frs_")):
        for scale, numbers in FRS.items():
            items = [f"frs_{number}" for number in numbers]
            for item in items:
                if item not in scales:
                    raise ValueError(f"{path} has some items of the FRS, but not {item}")
                sheet.refuse(item, scales[item].notna() & ~scales[item].between(1, 7), "a rating from 1 to 7")
            scales = scales.drop(columns=items).assign(**{scale: scales[items].mean(axis=1)})
    if scales.columns.empty:
        raise ValueError(f"{path} has no column of scores beside the participant")
    return scales.assign(participant=codes).melt("participant", var_name="scale", value_name="score").dropna()


def read_familiarity(path: Path) -> pd.Series:
    """By (participant, house), and named `seconds` or `clicks`. A folder is the output of `enactive gaze`."""
    path = path / "tables" / "dwell.csv" if path.is_dir() else path
    sheet = read_sheet(path, [("participant", "house", kind) for kind in ("seconds", "clicks")], PERSON)
    kind = "clicks" if "clicks" in sheet else "seconds"
    amounts = sheet.numbers(kind)
    sheet.refuse(kind, amounts < 0, "0 or more")
    return amounts.groupby([sheet.words("participant"), sheet.numbers("house")]).sum().rename(kind)


def familiarity(trials: pd.DataFrame, known: pd.Series) -> pd.Series:
    """ln(1 + x): of the mean seconds on a trial's houses, or of the clicks on the least clicked that decides it."""
    shown = ["house", "prime", "target", "correct_target", *["wrong_target"] * (known.name == "seconds")]
    amounts = pd.DataFrame(
        {
            name: known.reindex(pd.MultiIndex.from_frame(trials[["participant", name]]), fill_value=0).to_numpy()
            for name in shown
        },
        trials.index,
    ).where(trials[shown].notna())
    pooled = amounts.mean(axis=1) if known.name == "seconds" else amounts.min(axis=1)
    return np.log1p(pooled).where(trials["participant"].isin(known.index.get_level_values(0)))
