"""The report of `enactive score`."""

from collections.abc import Callable, Iterator

import pandas as pd

from enactive.report.evidence import Evidence
from enactive.report.figures import tasks
from enactive.report.people import Exhibit, Page, p_value

ALPHA, POINTING_DEGREES = 0.05, 1.0


def _named(row: pd.Series, *columns: str) -> str:
    words = (f"visit {row[name]}" if name == "visit" else str(row[name]) for name in columns if pd.notna(row[name]))
    return ", ".join(words)


def _is(p: float) -> str:
    return f"p {'=' * int(p >= 0.001)} {p_value(p)}".replace("  ", " ")


def _accuracy(evidence: Evidence) -> Iterator[str]:
    scores, blocks = evidence.rows("scores"), evidence.rows("accuracy")
    people, share = scores["person"].nunique(), scores["correct"].sum() / scores["trials"].sum()
    yield (
        f"{people} {'people' if people > 1 else 'person'} answered {scores['trials'].sum():,} trials, {share:.1%} of "
        "them rightly."
    )
    if scores["timeouts"].notna().all() and scores["timeouts"].any():
        yield f"Time ran out in {scores['timeouts'].sum():,.0f} of them, and those count as wrong."
    for side, rows in (("above", blocks[blocks["low"] > 0.5]), ("below", blocks[blocks["high"] < 0.5])):
        if len(rows) or side == "above":
            names = "; ".join(_named(row, "task", "time", "group", "visit") for _, row in rows.iterrows())
            yield f"The interval lies {side} chance in {len(rows)} of {len(blocks)} blocks{': ' * bool(names)}{names}."


def _anova(table: str) -> Callable[[Evidence], Iterator[str]]:
    def say(evidence: Evidence) -> Iterator[str]:
        rows = evidence.rows(table)
        people, clear = rows["participants"].iloc[0], rows[rows["p"] < ALPHA]
        yield f"{people} of {evidence.rows('scores')['person'].nunique()} people have every block that this needs."
        for row in clear.itertuples():
            doubt = ", though not once corrected for sphericity" * (row.p_corrected >= ALPHA)
            yield (
                f"There is an effect of {row.effect.replace(':', ' by ')}: F({row.df}, {row.df_error}) = "
                f"{row.f:.2f}, {_is(row.p)}{doubt}."
            )
        if clear.empty:
            yield f"No effect reaches p < {ALPHA}."

    return say


def _corrected(table: str, value: str, form: str, *names: str) -> Callable[[Evidence], Iterator[str]]:
    def say(evidence: Evidence) -> Iterator[str]:
        rows = evidence.rows(table)
        clear = rows[rows["p_holm"] < ALPHA]
        yield (
            f"Of {rows['p'].count()} tests, {(rows['p'] < ALPHA).sum()} reach p < {ALPHA}, and {len(clear)} still do "
            "after Holm's correction."
        )
        for _, row in clear.iterrows():
            size = f"{row[value]:{form}}, " if pd.notna(row[value]) else ""
            yield f"{_named(row, *names)}: {size}corrected {_is(row['p_holm'])}."

    return say


def _pointing(evidence: Evidence) -> Iterator[str]:
    errors = evidence.rows("pointing")["error"]
    yield (
        f"The {len(errors)} stored angles lie at most {errors.max():.2f} degrees from those that the table of houses "
        "gives."
    )
    if wrong := (errors > POINTING_DEGREES).sum():
        yield (
            f"{wrong} are more than {POINTING_DEGREES:g} degree off: either the trials' answers or the houses are "
            "wrong."
        )


GROUP, PEOPLE = ("group", "Group", ""), ("participants", "People", ",d")
TESTS = [("p", "p", "p"), ("p_holm", "Holm's p", "p")]
ANOVA = [
    ("effect", "Effect", ""),
    ("f", "F", ".2f"),
    ("df", "df", "d"),
    ("df_error", "Error df", "d"),
    ("p", "p", "p"),
    ("p_corrected", "Greenhouse-Geisser p", "p"),
    ("partial_eta_squared", "Partial η²", ".3f"),
]
SEVERAL = "more people than groups, each with every block"


def _interval(name: str, heading: str, form: str) -> list[tuple[str, str, str]]:
    return [(name, heading, form), ("low", "95% from", form), ("high", "to", form)]


TASKS = Page(
    "What people learned of the city",
    "Three two-way choices about houses, as in König and colleagues (2019, 2021): where north lies, which houses "
    "face alike, and where another house is.",
    [
        Exhibit(
            "tasks-accuracy",
            "Accuracy",
            "",
            _accuracy,
            "Each point is a person, with their mean and its interval in black. For a single person the interval is "
            "over trials. A time-out is wrong, so guessing can fall below 50%.",
            tasks.accuracy,
            "accuracy",
            [
                ("task", "Task", ""),
                ("time", "Time", ""),
                GROUP,
                ("visit", "Visit", ""),
                PEOPLE,
                *_interval("accuracy", "Right", ".1%"),
                ("p", "p against 50%", "p"),
                ("timeouts", "Time-outs", ".1%"),
            ],
        ),
        Exhibit(
            "tasks-anova",
            "Task and time",
            SEVERAL,
            _anova("anova"),
            "A repeated-measures analysis of variance.",
            None,
            "anova",
            ANOVA,
        ),
        Exhibit(
            "tasks-visits",
            "Those who came every time",
            "a mixture of single and repeated visits",
            _anova("anova_visits"),
            "The same, with the visit as a factor.",
            None,
            "anova_visits",
            ANOVA,
        ),
        Exhibit(
            "tasks-pairs",
            "The tasks at unlimited time",
            SEVERAL,
            _anova("anova_unlimited"),
            "The table has paired t-tests, on each person's first visit.",
            None,
            "task_pairs",
            [("task", "Task", ""), ("other", "Less", ""), GROUP, *_interval("mean", "Difference", "+.1%"), *TESTS],
        ),
        Exhibit(
            "tasks-effects",
            "What makes a trial easy",
            "single trials at unlimited time; distance also needs --houses, and familiarity --familiarity",
            _corrected("effects", "mean", "+.1%", "effect", "test", "task", "group"),
            "These are the unlimited trials. A slope is the change in accuracy for 30 degrees, 100 m or one unit of "
            "familiarity. Where everyone saw the same trials, an effect may belong to those houses.",
            tasks.effects,
            "effects",
            [
                ("effect", "Effect", ""),
                ("task", "Task", ""),
                GROUP,
                ("test", "Test", ""),
                PEOPLE,
                *_interval("mean", "Size", "+.1%"),
                *TESTS,
            ],
        ),
        Exhibit(
            "tasks-scales",
            "Questionnaires",
            "--questionnaire, for four or more people",
            _corrected("scales", "r", "+.2f", "scale", "task", "group"),
            "Each point is one person's accuracy at unlimited time.",
            tasks.scales,
            "scales",
            [("scale", "Scale", ""), ("task", "Task", ""), GROUP, PEOPLE, *_interval("r", "r", "+.2f"), *TESTS],
        ),
        Exhibit(
            "tasks-pointing",
            "Are the pointing answers right?",
            "pointing trials and --houses",
            _pointing,
            "The arrow goes from the target back to the prime, as seen in the target's photo.",
        ),
    ],
)
