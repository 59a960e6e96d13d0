"""What a lab decides: the settings, the words, the consent text and the questionnaire, each a file in the town."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import Field

from enactive.city.gaze.setup import Table, read_toml
from enactive.city.tasks.answers import PERSON, WHO
from enactive.data.files import whole
from enactive.data.sheets import column_name, read_sheet, read_text

VERSION = 1
TEMPLATES = Path(__file__).with_name("templates")
SETTINGS, WORDS, CONSENT, QUESTIONNAIRE = "experiment.toml", "instructions.toml", "consent.txt", "questionnaire.csv"
MOST_TEXT_BYTES, MOST_ITEMS, POINTS, MOST_POINTS = 1 << 20, 200, 7, 11
YES = dict.fromkeys(("yes", "true", "1"), True) | dict.fromkeys(("no", "false", "0", ""), False)


class Settings(Table):
    """templates/experiment.toml has the defaults, and says what each means."""

    version: int
    visits: int = Field(ge=1, le=10)
    hours_between_visits: float = Field(ge=0, le=10_000)
    tasks_after: Literal["last", "every"]
    minutes: float = Field(ge=0.05, le=180)
    practice_minutes: float = Field(ge=0, le=180)
    walking_speed: float = Field(gt=0, le=10)
    practice_trials: int = Field(ge=0, le=12)
    prime_seconds: float = Field(gt=0, le=60)
    pause_seconds: float = Field(ge=0, le=60)


@dataclass(frozen=True)
class Protocol:
    settings: Settings
    pages: dict[str, str]
    labels: dict[str, str]
    consent: str
    items: list[dict[str, Any]]

    @property
    def is_trial_run(self) -> bool:
        return self.consent == read_text(TEMPLATES / CONSENT)


class _Words(Table):
    version: int
    pages: dict[str, str]
    labels: dict[str, str]


def write_templates(folder: Path) -> None:
    for name in (SETTINGS, WORDS, CONSENT, QUESTIONNAIRE):
        if not (folder / name).exists():
            with whole(folder / name) as draft:
                shutil.copyfile(TEMPLATES / name, draft)


def read_protocol(folder: Path) -> Protocol:
    consent = read_text(folder / CONSENT, MOST_TEXT_BYTES)
    if not consent.strip():
        raise ValueError(f"{folder / CONSENT} is empty; it must hold the text that participants agree to")
    words, template = (read_toml(each / WORDS, _Words, VERSION) for each in (folder, TEMPLATES))
    for name, own, needed in (("pages", words.pages, template.pages), ("labels", words.labels, template.labels)):
        if odd := sorted(own.keys() - needed.keys()) or sorted(needed.keys() - own.keys()):
            raise ValueError(f"{folder / WORDS}: {name}.{odd[0]} is {'not known' if odd[0] in own else 'missing'}")
    items = read_items(folder / QUESTIONNAIRE) if (folder / QUESTIONNAIRE).exists() else []
    return Protocol(read_toml(folder / SETTINGS, Settings, VERSION), words.pages, words.labels, consent, items)


def read_items(path: Path) -> list[dict[str, Any]]:
    """An item that belongs to no scale is a scale of its own."""
    sheet = read_sheet(path, [("item", "text")], {"reverse": "reversed"})
    if len(sheet.cells) > MOST_ITEMS:
        raise ValueError(f"{path} has {len(sheet.cells):,} items; the limit is {MOST_ITEMS}")
    if unknown := set(sheet.cells) - {"item", "text", "scale", "reversed", "points", "low", "high"}:
        raise ValueError(
            f"{path} has a column {min(unknown)}; it may have item, text, scale, reversed, points, low, high"
        )
    items, scales = (
        sheet.words(name, optional=name == "scale").str.normalize("NFKC").map(column_name) for name in ("item", "scale")
    )
    points = sheet.numbers("points", optional=True).fillna(POINTS)
    for name, words in (("item", items), ("scale", scales)):
        plain = words.map(lambda word: bool(re.fullmatch(r"\w*", word))) & ~words.isin([*WHO, *PERSON, "person"])
        sheet.refuse(
            name, ~plain, "a name of letters, digits and spaces, and not participant, group, visit or the like"
        )
    sheet.refuse("item", items.duplicated(), "a name that no other row has")
    sheet.refuse("item", (scales == "") & items.isin(scales), "a name that no scale has")
    sheet.refuse("points", ~points.isin(range(2, MOST_POINTS + 1)), f"a whole number from 2 to {MOST_POINTS}")
    table = {"item": items, "scale": scales.where(scales != "", items), "points": points.astype(int)}
    table |= {name: sheet.words(name, optional=name != "text") for name in ("text", "low", "high")}
    return pd.DataFrame(table).assign(reversed=sheet.choices("reversed", YES)).to_dict("records")
