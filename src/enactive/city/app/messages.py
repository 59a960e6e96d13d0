"""What a browser may send. No field takes free text, so nothing personal can be stored."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from enactive.city.app.steps import Condition
from enactive.city.gaze.setup import Table

RATE = 30  # Poses a second.
MOST_SECONDS, MOST_ROWS, MOST_EVENTS = 6 * 3600, 2000, 1_000_000  # Of a step's log; of one message; of a step.
Count = Annotated[int, Field(ge=0, lt=10**9)]
Seconds = Annotated[float, Field(ge=0, le=MOST_SECONDS)]
Seat = Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
Sample = Annotated[int, Field(ge=0, le=RATE * MOST_SECONDS)]
Pose = tuple[Sample, float, float, float, float, float, float, float, Seconds]


class Enrolment(Table):
    conditions: list[Condition] = Field(min_length=1, max_length=3)


class Opening(Table):
    seat: Seat


class Event(Table):
    number: int = Field(ge=0, lt=MOST_EVENTS)  # Counted from when the window opened.
    event: Literal["hover", "leave", "click", "start", "pause", "shown"]
    seconds: Seconds
    house: Count | None = None


class Log(Opening):
    step: Count
    seconds: Seconds = 0
    poses: list[Pose] = Field([], max_length=MOST_ROWS)
    events: list[Event] = Field([], max_length=MOST_ROWS)

    @model_validator(mode="after")
    def _turns(self) -> Self:
        if any(abs(math.hypot(*pose[4:8]) - 1) > 0.005 for pose in self.poses):
            raise ValueError("a pose's quaternion must be of length 1")
        return self


class Read(Table):
    kind: Literal["text", "wait"]


class Consent(Table):
    kind: Literal["consent"]
    agreed: bool


class Explored(Table):
    kind: Literal["explore"]
    north: float | None = Field(None, ge=0, le=360)  # The bearing that they took for north.


class Choice(Table):
    kind: Literal["trial"]
    decision: Literal["up", "down", "timeout"]
    reaction_time: float | None = Field(None, ge=0)
    input: Literal["key", "pointer"] | None = None
    interrupted: bool = False  # The page was hidden, or lost the keyboard, during the trial.


class Ratings(Table):
    kind: Literal["questionnaire"]
    ratings: list[Count | None]


class Answer(Opening):
    step: Count
    answer: Read | Consent | Explored | Choice | Ratings = Field(discriminator="kind")
