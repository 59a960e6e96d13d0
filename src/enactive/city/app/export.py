"""The database as tables that `enactive gaze` and `enactive score` read. docs/city-data.md has their columns."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import pandas as pd

from enactive.city.app.messages import RATE
from enactive.city.app.steps import Step
from enactive.city.app.store import POSE, Participant, Store
from enactive.city.gaze import setup
from enactive.city.tasks.answers import BLOCK, DETAILS, WHO
from enactive.city.town.folder import KIND as TOWN

VISIT_GAP = 10.0  # Seconds put between two visits' poses, which `enactive gaze` takes for a pause.
DIRECTIONS = {"walk": "view", "headset": "head", "map": ""}
COLUMNS = {
    "participants": ["participant", "group", "status", "order", "direction", "consent", "trials"],
    "visits": [*WHO, "date", "minutes", "pauses", "frame_rate", "north", "north_error"],
    "answers": [
        *(*WHO, "block", *BLOCK, "trial", *DETAILS),
        *("correct", "decision", "reaction_time", "input", "showings", "interrupted"),
    ],
    "events": ["participant", "visit", "seconds", "event", "house"],
    "ratings": ["participant", "item", "scale", "rating", "score"],
}
AXES = 'up = "+y"\nnorth = "-z"\nhandedness = "right"\nlength_unit = "m"\n'
Row = dict[str, Any]


class _Stored(NamedTuple):
    number: int
    step: Step
    seconds: float
    answer: Row | None
    answered: float | None


def setup_text(bounds: setup.Bounds) -> str:
    edges = "".join(f"{name} = {value}\n" for name, value in bounds)
    logs = (
        f'{AXES}forward = "-z"\ntime_unit = "s"\ngaze = "none"  # the direction of the head or the view, not the eyes\n'
    )
    return f"version = {setup.VERSION}\n\n[logs]\n{logs}\n[scene]\n{AXES}\n[map]\n{edges}"


def _steps(store: Store, who: Participant) -> list[_Stored]:
    query = "SELECT step, content, seconds, answer, answered FROM steps WHERE participant = ? ORDER BY step"
    return [
        _Stored(number, json.loads(content), seconds, answer and json.loads(answer), answered)
        for number, content, seconds, answer, answered in store.rows(query, who.id)
    ]


def _in_town(steps: list[_Stored], kind: str) -> list[_Stored]:
    return [each for each in steps if each.step["kind"] == kind and each.step["place"] == TOWN]


def poses(store: Store, who: Participant) -> pd.DataFrame | None:
    """All of a participant's visits to the town, one after another."""
    visits, start = [], 0.0
    for each in _in_town(_steps(store, who), "explore"):
        query = f"SELECT {', '.join(POSE)} FROM poses WHERE participant = ? AND step = ? ORDER BY sample"
        if rows := store.rows(query, who.id, each.number):
            table = pd.DataFrame(rows, columns=POSE)
            seconds = table.pop("sample") / RATE
            table.insert(0, "time", (start + seconds).round(4))
            visits.append(table.assign(visit=each.step["visit"], guessing=seconds > each.step["show"]["seconds"]))
            start += seconds.iloc[-1] + VISIT_GAP
    return pd.concat(visits) if visits else None


def tables(store: Store) -> tuple[dict[str, pd.DataFrame], dict[str, str]]:
    """The tables by name, and each consent text that someone agreed to, by its fingerprint."""
    rows, consents = defaultdict(list), {}
    for who in store.participants():
        steps, consent = _steps(store, who), ""
        if steps and steps[0].answer and not who.declined:
            consent = "c" + hashlib.sha256((text := steps[0].step["show"]["text"]).encode()).hexdigest()[:8]
            consents[consent] = text
        own = {"status": store.status(who), "order": who.block_order + 1, "direction": DIRECTIONS[who.condition]}
        own |= {"consent": consent, "trials": sum(each.answer is not None for each in _in_town(steps, "trial"))}
        for name, row in (("participants", own), *_rows(store, who, steps)):
            rows[name].append({"participant": who.code, "group": who.condition} | row)
    found = {name: pd.DataFrame(rows[name], columns=columns) for name, columns in COLUMNS.items()}
    found["clicks"] = _clicks(found["events"])
    scales = found["ratings"].astype({"score": float}).groupby(["participant", "scale"])["score"].mean()
    return found | {"questionnaire": scales.unstack().reset_index()}, consents


def _rows(store: Store, who: Participant, steps: list[_Stored]) -> Iterator[tuple[str, Row]]:
    events = defaultdict(list)
    query = "SELECT step, seconds, event, house FROM events WHERE participant = ? ORDER BY rowid"
    for number, *event in store.rows(query, who.id):
        events[number].append(dict(zip(("seconds", "event", "house"), event, strict=True)))
    for each in (each for each in _in_town(steps, "explore") if each.seconds):
        visit, north = {"visit": each.step["visit"]}, (each.answer or {}).get("north")
        query = "SELECT avg(1 / frame) FROM poses WHERE participant = ? AND step = ? AND frame > 0"
        ((frame_rate,),) = store.rows(query, who.id, each.number)
        measured = {
            "date": each.answered and datetime.fromtimestamp(each.answered, UTC).date(),
            "minutes": min(each.seconds, each.step["show"]["seconds"]) / 60,
            "pauses": sum(event["event"] == "start" for event in events[each.number][1:]),
            "frame_rate": frame_rate,
            "north": north,
            "north_error": north and min(north, 360 - north),
        }
        yield "visits", visit | measured
        yield from (("events", visit | event) for event in events[each.number])
    for each in _in_town(steps, "trial"):
        if each.answer:
            showings = sum(event["event"] == "shown" for event in events[each.number])
            yield "answers", {"visit": each.step["visit"], "showings": showings} | each.step["row"] | each.answer
    for each in steps:
        if each.step["kind"] == "questionnaire" and each.answer:
            for item, rating in zip(each.step["items"], each.answer["ratings"], strict=True):
                score = item["points"] + 1 - rating if rating and item["reversed"] else rating
                yield "ratings", item | {"rating": rating, "score": score}


def _clicks(events: pd.DataFrame) -> pd.DataFrame:
    """A hover lasts until the next event of its visit that is no click."""
    moves = events[events["event"] != "click"].astype({"seconds": float})
    lasted = moves.groupby(["participant", "visit"])["seconds"].shift(-1) - moves["seconds"]
    hover = events["event"] == "hover"
    counts = events.assign(clicks=events["event"] == "click", hovers=hover, hover_seconds=lasted.where(hover))
    return counts.groupby(["participant", "house"], as_index=False)[["clicks", "hovers", "hover_seconds"]].sum()
