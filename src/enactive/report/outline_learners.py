"""The sections that compare learners. As in `outline`, no sentence here states a result of ours."""

from enactive.report import comparisons
from enactive.report.figures import codes, concepts, controls
from enactive.report.section import CHANGES, CODE, LABELS, LEARNED, SEVERAL, STIMULI, STUDY, SWEPT, Section

CONTROLS = [
    Section(
        "control-learning",
        "How the controls learned",
        controls.learning,
        STUDY,
        "They start from the agent's first weights and learn from frames that it collected. A step is one frame. "
        "Validation frames are from other episodes, and the weights with the lowest validation loss are kept. A "
        "control "
        "that stopped before it levelled off may be weaker than it could be.",
    ),
    Section(
        "reconstructions",
        "What the autoencoder repaints",
        controls.reconstructions,
        STIMULI,
        "Evenly spaced frames of the stimulus set, from episodes that it never saw. What is missing below is missing "
        "from its code. Where the encoder is not shown a frame's mean colour, that is added back.",
    ),
    Section(
        "class-scores",
        "What the classifier recognises",
        controls.classes,
        STIMULI,
        "Its own answers on the stimulus set. In the tower a label holds from a single pixel in a small frame, so a "
        "perfect score "
        "is out of reach. Class weights trade precision for recall.",
        published="88.1% of its answers were right on the authors' 4,000-frame run.",
    ),
]
COMPARED = [
    Section(
        "readout",
        "What a linear read-out finds",
        codes.readout,
        LABELS,
        "A ridge regression on the code, tested on frames of other episodes where those are known. The tick is its "
        "score with shuffled targets. In the tower, distance and direction are to the nearest door of the room, or "
        "to the nearest "
        "one ahead.",
        published="Linear SVMs reached a mean F1 of 35% on the agent's code, 13% on the autoencoder's and 46% on the "
        "classifier's.",
    ),
    Section(
        "selectivity",
        "What single units respond to",
        codes.selectivity,
        LABELS,
        "Selectivity is 1 if a unit alone tells every frame with the label from every frame without, and 0 if it tells "
        "nothing. The tick is what the best unit gets with shuffled labels; frames that resemble their neighbours beat "
        "it more easily.",
    ),
    Section(
        "spectrum",
        "How many dimensions each code uses",
        codes.spectrum,
        CODE,
        "A curve that rises early belongs to a code with few directions of variation. The effective dimension is n "
        "when n components share the variance equally.",
        compare=comparisons.dimension,
    ),
    Section(
        "similarity",
        "How alike the codes are",
        codes.similarity,
        SEVERAL,
        "Both measures are 1 for codes that arrange the frames alike. Learners that began from the same weights are "
        "alike in part for that reason, so read each against the untrained network.",
    ),
    Section(
        "changes",
        "The same moment with one thing changed",
        codes.changes,
        CHANGES,
        "A few of the moments behind the next two figures. Each has a shut door in view. The other light is that of "
        "the other frame.",
    ),
    Section(
        "robustness",
        "How far code and output move",
        codes.robustness,
        CHANGES,
        "At 0 a change does nothing; at 1 it moves a network as far as a frame from another tower does. The output is "
        "an agent's action probabilities, a classifier's label probabilities, or an autoencoder's picture. Lines are "
        "95% intervals over towers.",
        published="The authors used the same noise. Their figures are not available.",
    ),
    Section(
        "invariance",
        "Looks against doors",
        codes.invariance,
        CHANGES,
        "Left of the line, a code minds the loss of a door more than a change of looks. The pixels show how much more "
        "of the picture a change of looks touches.",
        published="That the code ignores lighting and texture was read from a t-SNE map, with no intervention.",
    ),
    Section(
        "silencing",
        "What silencing units does to behaviour",
        codes.silencing,
        STUDY,
        "The agent plays with a set of its visual units held at zero. Sets are chosen on the stimulus set. A set "
        "matters in particular only if it costs more than the random one. Lines are 95% intervals over episodes.",
    ),
]
CONCEPTS = [
    Section(
        "concepts",
        "Naming a concept from five examples",
        concepts.by_concept,
        LEARNED,
        "Each method gets five frames that show the concept and no negatives. Half of the test weight is on frames "
        "that show it, so chance is 50%. A line holds 95% of the single tries. The table has the means over concepts.",
        published="The published protocol tests on the examples too, and takes unit means from the test frames. The "
        "held-out protocol does neither.",
        compare=comparisons.concepts,
    ),
    Section(
        "concept-examples",
        "More examples",
        concepts.by_examples,
        SWEPT,
        "The mean over concepts. A curve ends where some concept has no more frames to offer.",
        published="For level doors the curious agent's code went from 68% with one example to 81% with fifty.",
    ),
    Section(
        "concept-settings",
        "The published method's settings",
        concepts.by_setting,
        SWEPT,
        "Every other figure keeps ten patterns and a threshold of 0.2, as published. These curves are scored on the "
        "test frames, so their peaks are not fair scores.",
    ),
]
