"""The report's sections in order: the figure, what it needs, how to read it, and what the paper showed.

The prose here describes methods and published results. No sentence states a result of ours; `findings` builds those.
"""

from enactive.report import comparisons
from enactive.report.figures import behaviour, clusters, maps, sparsity
from enactive.report.outline_learners import COMPARED, CONCEPTS, CONTROLS
from enactive.report.section import CHECKPOINTS, CODE, DOORS, EXITS, FLOORS, LABELS, RECORDING, STUDY, Section

MAPS = "Figures 7 and 10 to 12"

AGENT = [
    Section(
        "learning",
        "Learning curve",
        behaviour.learning,
        STUDY,
        "Scores are means over the latest 100 training episodes, so they lag behind the agent. Entropy falls "
        "as the policy grows more decided.",
    ),
    Section(
        "performance",
        "Scores in unseen episodes",
        behaviour.performance,
        STUDY,
        "The dashed line is the mean. The interval is over episodes, not over training seeds.",
        published="The published floors are in Unity's tower, and are not the same measure as any score here.",
        compare=comparisons.performance,
    ),
    Section(
        "network",
        "The network and what it sees",
        behaviour.network,
        RECORDING,
        "Two streams feed the policy and the value estimate. The visual code, in blue, is what every later figure "
        "analyses; the untrained network has the same shape and sees the same frames.",
        "Figure 1",
        "Frames of 168 by 168 pixels, two convolutions, and 256 units in each code.",
        comparisons.size,
    ),
    Section(
        "run",
        "Reward and value through the recording",
        behaviour.run,
        RECORDING,
        "The value estimate is the reward that the agent still expects. Look for teeth that climb towards each large "
        "reward, and for a sag where any shading marks a lost floor. At most 4,000 frames and 30 episodes are drawn.",
        "Figure 2",
        "The value climbs ahead of each exit and drops on floor 10, whose puzzle the agent never solved.",
    ),
    Section(
        "exits",
        "Value around exits",
        behaviour.exits,
        EXITS,
        "All exits are lined up at the dotted line. A network that foresees the floor's reward climbs towards the line "
        "and drops once the reward is paid. Each panel has its own scale.",
        "Figure 2, averaged",
        "Shown for single exits only.",
    ),
    Section(
        "actions",
        "What the agent does",
        behaviour.actions,
        RECORDING,
        "The agent picks one option from each branch at every step. The five commonest combinations, in blue, and the "
        "pool of all others are the action classes of the figures below.",
        "Figure 8",
        "Five combinations and the rest; four of the five move forward.",
    ),
]
SPARSITY = [
    Section(
        "units",
        "How often each unit is active",
        sparsity.units,
        CODE,
        "Each cell is a unit, and it is active when above zero. A sparse code is mostly dark. A cross marks a dead "
        "unit, one that never varies; a dark unit with no cross still varies below zero and can carry information. "
        "Read sparsity with competence: a network that learned nothing can be the sparsest.",
        "Figure 3",
        "A few busy units among many quiet ones after training; about half of all units active before it.",
        comparisons.sparsity,
    ),
    Section(
        "active-counts",
        "How many units are active at once",
        sparsity.active_counts,
        CODE,
        "A histogram over frames. The further left, the sparser the code; the vertical lines are the published means.",
        compare=comparisons.learner_sparsity,
    ),
    Section(
        "sparsity-history",
        "Sparsity over training",
        sparsity.history,
        CHECKPOINTS,
        "The same frames pass through each checkpoint. Sparsity that comes with competence, and without a rise in dead "
        "units, is the interesting kind. Gini is 0 when all activations are equally large and nears 1 when a few "
        "dominate.",
        published="In the authors' later work an untrained encoder starts at a Gini of about 0.43.",
    ),
]
CLUSTERS = [
    Section(
        "choice-of-k",
        "How many clusters?",
        clusters.choice_of_k,
        CODE,
        "Real clusters show as a bend in the first panel and a peak in the second; a silhouette below about 0.25 "
        "suggests that k-means is slicing a continuum. Clusters are numbered by size, within each network.",
        "Figure 9",
        "k = 6, taken at the silhouette's minimum although a good clustering has a high one. We keep 6 so that the "
        "numbers can be compared.",
        comparisons.choice_of_k,
    ),
    Section(
        "action-lags",
        "Clusters and actions, by lag",
        clusters.action_lags,
        RECORDING,
        "Each line is Pearson's r between being in a cluster now and taking the action some frames later (right) or "
        "earlier (left). A peak near zero ties the cluster to the action. No pair of frames spans two episodes.",
        "Figure 4",
        "The agent's correlations span a far wider range than the untrained network's. The lags wrap around the run.",
        comparisons.action_range,
    ),
    Section(
        "action-bars",
        "Clusters and actions, near in time",
        clusters.action_bars,
        RECORDING,
        "Each bar is one line of the figure above, averaged over lags \N{MINUS SIGN}2 to +2. Where rows are not "
        "known to be in time order, it is r within a frame.",
        "Figure 4, bars",
        "The authors' code averages these five lags, although their text speaks of a window of ten frames.",
    ),
    Section(
        "sum-of-squares",
        "How much the clusters say about actions",
        clusters.sum_of_squares,
        RECORDING,
        "The bars above, squared and added up. The right panel shows whether the result hangs on k, and its dashed "
        "lines are what the actions give when shifted far in time. The agent's actions are computed from its own code, "
        "so this comparison favours it.",
        "Figure 5",
        "The agent's sum is six times the untrained network's.",
        comparisons.association,
    ),
    Section(
        "door-lags",
        "Clusters and level doors, by lag",
        clusters.door_lags,
        DOORS,
        "As for actions, with the door to the next floor in view. A line that passes the dashed one is higher than the "
        "best of all clusters and lags gets by chance 19 times in 20.",
        "Figure 6",
        "One of the agent's clusters goes with level doors. The authors labelled their frames by hand; a recording's "
        "labels come from the world itself.",
        comparisons.doors,
    ),
    Section(
        "labels",
        "Clusters and everything in view",
        clusters.labels,
        LABELS,
        "Pearson's r between a cluster and a label in the same frame. A dash marks a label or cluster that holds no "
        "frames or all of them.",
    ),
]
GEOMETRY = [
    Section(
        "map-actions",
        "The code as a map, by action",
        maps.by_action,
        RECORDING,
        "t-SNE puts frames with similar codes near each other, one point a frame. Patches of one colour mean that "
        "similar codes go with the same action. Sizes of patches and gaps between them mean little, and successive "
        "frames form strands in any network.",
        MAPS,
        "Maps of the raw code at perplexity 70, as here, with doors ringed. They come with no numbers.",
    ),
    Section(
        "map-content",
        "The map, by what is in view",
        maps.by_content,
        LABELS,
        "Frames with similar codes lie near each other. Up to seven labels are coloured; where a frame has several, "
        "the rarest shows.",
        MAPS,
    ),
    Section(
        "map-floors",
        "The map, by floor",
        maps.by_floor,
        FLOORS,
        "Light changes from floor to floor. A code ruled by appearance splits into islands of one colour, and a code "
        "that ignores it mixes them. This is a hint and not a test.",
    ),
    Section(
        "map-clusters",
        "The map, by cluster",
        maps.by_cluster,
        CODE,
        "k-means works on the full code, and t-SNE never sees its clusters. Colours that meet with no gap between them "
        "are slices of one cloud. At most 4,000 frames are mapped.",
    ),
    Section(
        "map-frames",
        "The agent's map with example frames",
        maps.with_frames,
        RECORDING,
        "The frames nearest the centre of each cluster, chosen by that rule alone and shown as the agent saw them.",
        MAPS,
        "The authors read from their map and its example frames that the code ignores lighting and texture.",
    ),
    Section(
        "action-geometry",
        "Do frames with the same action lie close together?",
        clusters.action_geometry,
        RECORDING,
        "Left of the line, frames that share an action are closer to each other than frames in general. CDI and CCI "
        "are the distance between classes minus that within them, relative to the overall mean; 0 is no separation.",
        "Figure 13 and Table 1",
        "The first four classes, which move forward, are tight and the last two are spread. Ours are in order of "
        "frequency.",
        comparisons.geometry,
    ),
    Section(
        "label-geometry",
        "Do frames with the same content lie close together?",
        clusters.label_geometry,
        LABELS,
        "The same ratios for the frames that show each label. A ratio above 1 need not mean disorder: strong "
        "responses lie far apart.",
        compare=comparisons.door_geometry,
    ),
]
CHAPTERS = {
    "The agent": AGENT,
    "The controls": CONTROLS,
    "Sparsity": SPARSITY,
    "Clusters": CLUSTERS,
    "Geometry": GEOMETRY,
    "Codes compared": COMPARED,
    "Concepts": CONCEPTS,
}
SECTIONS = [section for sections in CHAPTERS.values() for section in sections]
