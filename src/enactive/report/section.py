"""One exhibit of the report, and the reasons that it can be left out for."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import Figure

from enactive.report.comparisons import Comparison
from enactive.report.evidence import Evidence

STUDY = "Needs a study, which trains and scores its learners"
RECORDING = "Needs a recording, with images, actions and frames in time order"
CHECKPOINTS = "Needs a recording that holds checkpoints from training"
EXITS = "Needs a recording of the tower in which the agent takes an exit"
LABELS = "Needs labels, from a recording or from --labels"
DOORS = "Needs a recording with the label level_door"
CODE = "Needs analysed activations"
SEVERAL = "Needs two or more codes of the same frames"
STIMULI = "Needs a stimulus set with the learner in question, from enactive stimuli"
CHANGES = "Needs a stimulus set from the tower, which can draw a moment again with one thing changed"
FLOORS = "Needs a recording of the tower"
LEARNED = "Needs a study or enactive concepts"
SWEPT = "Needs concepts with their sweeps"


@dataclass(frozen=True)
class Section:
    name: str  # Of its anchor and its SVG file.
    title: str
    draw: Callable[[Evidence], Figure]
    needs: str
    reading: str
    counterpart: str = ""  # The figure or table of the paper that it answers to.
    published: str = ""
    compare: Callable[[Evidence], Comparison] | None = None
