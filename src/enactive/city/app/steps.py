"""One participant's visits as a list of steps, and the part of a step that their browser may know."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any, Literal

import numpy as np
import pandas as pd

from enactive.city.app.protocol import Protocol
from enactive.city.tasks.answers import TASKS, TIMED, UNLIMITED
from enactive.city.tasks.trials import ANGLES
from enactive.city.town.folder import KIND as TOWN
from enactive.city.town.folder import PRACTICE

Condition = Literal["walk", "headset", "map"]
# `kind`, `visit`, what to `show`, and what stays on the server. An exploration or a trial also has a `place`.
Step = dict[str, Any]
LIMIT_SECONDS = 3.0
_TASK_ORDERS, _TIME_ORDERS = list(permutations(TASKS)), [(TIMED, UNLIMITED), (UNLIMITED, TIMED)]
# Every order of the tasks, with either time limit first. The first six already have each order of the tasks.
ORDERS = [
    [(task, time) for task in _TASK_ORDERS[order % 6] for time in _TIME_ORDERS[(order + order // 6) % 2]]
    for order in range(12)
]


def make_steps(
    protocol: Protocol, trials: dict[str, pd.DataFrame], condition: Condition, order: int, random: np.random.Generator
) -> list[Step]:
    settings, pages = protocol.settings, protocol.pages
    consent = {"kind": "consent", "show": {"text": protocol.consent}, "declined": pages["declined"]}
    steps = [step | {"visit": 1} for step in (consent, _text(pages["welcome"]))]
    for visit in range(1, settings.visits + 1):
        own = [_explore(protocol, condition, PRACTICE)] if visit == 1 and settings.practice_minutes else []
        own.append(_explore(protocol, condition, TOWN))
        last = visit == settings.visits
        if last or settings.tasks_after == "every":
            own += _tasks(protocol, trials, ORDERS[order], random)
        if not last:
            own.append({"kind": "wait", "show": {"text": pages["wait"]}, "hours": settings.hours_between_visits})
        steps += [step | {"visit": visit} for step in own]
    closing: list[Step] = [{"kind": "end", "show": {"text": pages["finished"]}}]
    if protocol.items:
        items = [{name: item[name] for name in ("text", "points", "low", "high")} for item in protocol.items]
        show = {"text": pages["questionnaire"], "items": items}
        closing.insert(0, {"kind": "questionnaire", "show": show, "items": protocol.items})
    return steps + [step | {"visit": settings.visits} for step in closing]


def _text(text: str, diagram: str | None = None, **values: float) -> Step:
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", f"{value:g}")
    return {"kind": "text", "show": {"text": text, "diagram": diagram}}


def _explore(protocol: Protocol, condition: Condition, place: str) -> Step:
    settings, pages = protocol.settings, protocol.pages
    minutes, page = (settings.minutes, "explore") if place == TOWN else (settings.practice_minutes, "practice")
    text = _text(f"{pages[page]}\n\n{pages[condition]}", minutes=minutes)["show"]["text"]
    show = {"text": text, "condition": condition, "seconds": 60 * minutes, "speed": settings.walking_speed}
    return {"kind": "explore", "place": place, "show": show | {"guess": place == TOWN}}


def _tasks(
    protocol: Protocol, trials: dict[str, pd.DataFrame], order: list[tuple[str, str]], random: np.random.Generator
) -> Iterator[Step]:
    pages, explained, count = protocol.pages, set(), protocol.settings.practice_trials
    blocks, practice = dict(list(trials[TOWN].groupby(["task", "time"]))), trials[PRACTICE]
    for block, (task, time) in enumerate((each for each in order if each in blocks), 1):
        if task not in explained:
            explained.add(task)
            rows = practice[practice["task"] == task].sample(frac=1, random_state=random)[:count]
            yield _text(f"{pages[task]}\n\n{pages['practice_trials'] * bool(len(rows))}", task)
            yield from _trials(protocol, PRACTICE, rows.assign(time=UNLIMITED, block=0))
        rows = blocks[task, time].sample(frac=1, random_state=random)
        yield _text(pages[time], block=block, blocks=len(blocks), trials=len(rows))
        yield from _trials(protocol, TOWN, rows.assign(block=block))


def _trials(protocol: Protocol, place: str, rows: pd.DataFrame) -> Iterator[Step]:
    for trial, whole in enumerate(rows.to_dict("records"), 1):
        row = {name: value for name, value in whole.items() if pd.notna(value)} | {"trial": trial}
        photos, arrows = _stimuli(row)
        show = {
            "task": row["task"],
            "photos": list(photos),
            "arrows": arrows,
            "limit": LIMIT_SECONDS if row["time"] == TIMED else None,
            "prime_seconds": protocol.settings.prime_seconds,
            "pause_seconds": protocol.settings.pause_seconds,
            "trial": trial,
            "trials": len(rows),
            "practice": place == PRACTICE,
        }
        yield {"kind": "trial", "place": place, "show": show, "row": row, "photos": photos}


def _stimuli(row: dict[str, Any]) -> tuple[dict[str, int], dict[str, float]]:
    """The house in each slot of the screen, and each arrow in degrees clockwise from straight ahead.

    Both always list `up` before `down`, so that their order says nothing.
    """

    def sides(right: Any, wrong: Any) -> dict[str, Any]:
        return {"up": right, "down": wrong} if row["correct"] == "up" else {"up": wrong, "down": right}

    if row["task"] == "relative":
        return {"prime": row["prime"]} | sides(row["correct_target"], row["wrong_target"]), {}
    angles = [float(row[name]) for name in ANGLES[row["task"]]]
    if row["task"] == "absolute":  # The angle is the way the photo looks. Who looks east has north on their left.
        return {"house": row["house"]}, sides(*((360 - angle) % 360 for angle in angles))
    return {"prime": row["prime"], "house": row["target"]}, sides(*(angle % 360 for angle in angles))
