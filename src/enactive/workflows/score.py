"""`enactive score`: accuracy in the three spatial tasks, and what it depends on."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from enactive.city.tasks import effects, geometry, people
from enactive.city.tasks.answers import read_answers
from enactive.data.files import claim
from enactive.data.results import REPORT as REPORT
from enactive.data.tables import SCORE_TABLES, replace_tables
from enactive.workflows.presets import BLOCK_TRIALS
from enactive.workflows.report import report

KIND, VERSION = "score", 1
MOST_FILES = 10_000
Given = Path | str | None


def score(
    files: Sequence[Path | str] | Path | str,
    out: Path | str,
    *,
    houses: Given = None,
    familiarity: Given = None,
    questionnaire: Given = None,
    participants: Given = None,
    trials: int = BLOCK_TRIALS,
) -> dict[str, pd.DataFrame]:
    """Score .mat files, tables of trials or tables of scores into `out`, report, and return the tables by name.

    `trials` is the size of a block in a table of scores. docs/score.md describes the other tables.
    """
    paths = [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
    if not 0 < len(paths) <= MOST_FILES:
        raise ValueError(f"give 1 to {MOST_FILES:,} files to score, not {len(paths):,}")
    if trials < 1:
        raise ValueError(f"trials is {trials}; it must be at least 1")
    scores, answered = people.identified(read_answers(paths, trials), Path(participants) if participants else None)
    if scores.empty:
        raise ValueError(f"{paths[0]} holds no scores")
    scores = effects.with_accuracy(scores)
    tables = {"scores": scores, "accuracy": effects.accuracy(scores), **effects.anovas(scores)}
    if answered.empty and (needing := houses or familiarity):
        raise ValueError(f"{needing} is of use only with single trials, and these files hold only scores")
    if len(answered):
        town = geometry.read_houses(Path(houses)) if houses else None
        predictors = geometry.predictors(answered, town)
        if town is not None:
            tables["pointing"] = geometry.checked_pointing(answered, town)
        if familiarity:
            predictors["familiarity"] = people.familiarity(answered, people.read_familiarity(Path(familiarity)))
            _check_shared(predictors["familiarity"].notna().any(), familiarity)
        tables["effects"], tables["curves"] = effects.effects(answered, predictors)
    if questionnaire:
        scales = people.read_scales(Path(questionnaire))
        _check_shared(scales["participant"].isin(scores["participant"]).any(), questionnaire)
        tables["scales"], tables["scale_points"] = effects.scale_correlations(scores, scales)
    folder = Path(out)
    with claim(folder, KIND, VERSION, {"files": sorted(str(path.resolve()) for path in paths)}):
        tables = replace_tables(folder, SCORE_TABLES, tables)
        report(folder)
    return tables


def _check_shared(shared: bool, path: Path | str) -> None:
    if not shared:
        raise ValueError(f"{path} has none of the participants that were scored; are their codes written alike?")
