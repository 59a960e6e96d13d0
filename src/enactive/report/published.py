"""The published numbers that the report sets beside ours, as (trained agent, untrained network).

From Clay, König, Kühnberger and Pipa, "Learning sparse and meaningful representations through embodiment": its ICLR
2020 version and the outputs saved in the authors' public notebooks. None marks a number that was not published.
"""

Pair = tuple[float | None, ...]

K = 6
LEVEL_DOOR = "level_door"
RUN_FRAMES = 4_000
MEAN_FLOOR, HIGHEST_FLOOR = 8, 10
ACTIVE_FRACTION = (0.0464, 0.5062)
CONTROLS_ACTIVE = (0.9336, 0.6975)  # The autoencoder and the classifier.
CURIOUS_ACTIVE = (0.035, ACTIVE_FRACTION[1])
SUM_OF_SQUARES = (0.413, 0.068)
DOOR_R = (0.421, 0.091)
DISTANCE_RATIO = (0.78, 1.028)

# For each table of ours: the heading, column, number format and published pair of each row that the report shows.
Measures = list[tuple[str, str, str, Pair]]
UNPUBLISHED = (None, None)

PERFORMANCE: Measures = [
    ("Mean floor reached", "mean_floor", ".2f", (MEAN_FLOOR, None)),
    ("95% interval, from", "low", ".2f", UNPUBLISHED),
    ("95% interval, to", "high", ".2f", UNPUBLISHED),
    ("Highest floor reached", "max_floor", ".0f", (HIGHEST_FLOOR, None)),
    ("Mean doors opened per episode", "mean_doors", ".2f", UNPUBLISHED),
    ("Mean reward per episode", "mean_reward", ".2f", UNPUBLISHED),
    ("Mean steps per episode", "mean_steps", ".0f", UNPUBLISHED),
    ("Unseen towers", "episodes", ".0f", UNPUBLISHED),
]
COMPETENCE: Measures = [("Competence: mean floor reached", "mean_floor", ".2f", (MEAN_FLOOR, None))]
REWARDS: Measures = [  # For another environment.
    ("Mean reward per episode", "mean_reward", ".3g", UNPUBLISHED),
    ("95% interval, from", "low", ".3g", UNPUBLISHED),
    ("95% interval, to", "high", ".3g", UNPUBLISHED),
    ("Mean steps per episode", "mean_steps", ".0f", UNPUBLISHED),
    ("Unseen episodes", "episodes", ".0f", UNPUBLISHED),
]
SIZE: Measures = [
    ("Frames analysed", "frames", ",.0f", (RUN_FRAMES, RUN_FRAMES)),
    ("Units in the analysed code", "units", ",.0f", (256, 256)),
]
SPARSITY: Measures = [
    ("Dead units (never vary)", "dead_units", ".0f", UNPUBLISHED),
    ("Units in all", "units", ".0f", (256, 256)),
    ("Share of units active per frame", "active_fraction", ".2%", ACTIVE_FRACTION),
    ("Active units per frame, mean", "mean_active", ".1f", (11.8805, 130)),
    ("Active units per frame, fewest", "min_active", ".0f", (3, 112)),
    ("Active units per frame, most", "max_active", ".0f", (35, 152)),
    ("Active units per frame, variance", "active_variance", ".1f", (17.891, 27.352)),
    ("Units ever active", "units_ever_active", ".0f", (173, None)),
    ("Units active in over 40% of frames", "units_often_active", ".0f", (7, None)),
    ("Share of frames for the busiest unit", "busiest_unit_fraction", ".1%", (0.7415, None)),
    ("Gini coefficient", "gini", ".3f", (None, 0.43)),
    ("Lifetime sparseness", "lifetime_sparseness", ".3f", UNPUBLISHED),
    ("Population sparseness", "population_sparseness", ".3f", UNPUBLISHED),
]
VECTOR_SPARSITY: Measures = [
    ("Vector code: share of units active", "active_fraction", ".2%", (0.0153, None)),
    ("Vector code: units ever active", "units_ever_active", ".0f", (256 - 231, None)),
    ("Vector code: dead units", "dead_units", ".0f", UNPUBLISHED),
]
ACTION_RANGE: Measures = [
    ("Highest r", "highest_r", ".3f", (0.58, 0.06)),
    ("Lowest r", "lowest_r", ".3f", (-0.25, -0.07)),
]
ASSOCIATION: Measures = [
    (f"Sum of squares at k = {K}", "sum_of_squares", ".3f", SUM_OF_SQUARES),
    ("Chance level (95th percentile)", "chance", ".3f", UNPUBLISHED),
]
DOORS: Measures = [
    ("Highest r", "highest_r", ".3f", DOOR_R),
    ("Lowest r", "lowest_r", ".3f", (-0.113, -0.065)),
    ("Chance level for the highest (95th percentile)", "chance", ".3f", UNPUBLISHED),
]
GEOMETRY: Measures = [
    ("Distance ratio, all classes", "distance_ratio", ".3f", (0.96, 1.063)),
    ("Distance ratio, first four", "distance_ratio_commonest", ".3f", DISTANCE_RATIO),
    ("Distance ratio, last two", "distance_ratio_rarest", ".3f", (1.319, 1.133)),
    ("Variance ratio, all classes", "variance_ratio", ".3f", (0.9414, 1.1435)),
    ("Variance ratio, first four", "variance_ratio_commonest", ".3f", (0.5825, 1.0639)),
    ("Variance ratio, last two", "variance_ratio_rarest", ".3f", (1.6594, 1.3027)),
    ("Separation by distance (CDI)", "cdi", ".3f", (0.322, None)),
    ("Separation by correlation (CCI)", "cci", ".3f", (0.593, None)),
    ("Classes with a value", "classes", ".0f", (6, 6)),
]
WITH_DOOR: Measures = [("Distance ratio, frames with a level door", "distance_ratio", ".3f", (2.025, None))]
WITHOUT_DOOR: Measures = [("Distance ratio, other frames", "distance_ratio", ".3f", (0.923, None))]
BEST_K: Measures = [
    ("k with the highest silhouette", "k", ".0f", UNPUBLISHED),
    ("Silhouette there", "silhouette", ".3f", UNPUBLISHED),
]
USED_K: Measures = [
    ("k used for the other figures", "k", ".0f", (K, K)),
    ("Silhouette there", "silhouette", ".3f", UNPUBLISHED),
]
DIMENSION: Measures = [
    ("Effective dimension", "effective_dimension", ".1f", UNPUBLISHED),
    ("Components for 90% of the variance", "components_for_90", ".0f", UNPUBLISHED),
    ("Variance in 3 components", "share_of_3", ".1%", (0.4668, None)),
    ("Variance in 20 components", "share_of_20", ".1%", (0.8557, None)),
]

# These have a number for each of LEARNERS. Concepts are from "Fast Concept Mapping" (arXiv:2102.02153).
LEARNERS = ("agent", "curious", "autoencoder", "classifier")
EXAMPLES = 5
PAIRS = (0.589, 0.645, 0.552, 0.652)
LEARNER_SPARSITY: Measures = [
    (
        "Share of units active per frame",
        "active_fraction",
        ".2%",
        (ACTIVE_FRACTION[0], CURIOUS_ACTIVE[0], *CONTROLS_ACTIVE),
    ),
    ("Units ever active", "units_ever_active", ".0f", (173, 34, 239, 256)),
    ("Dead units (never vary)", "dead_units", ".0f", (None,) * 4),
]
METHODS: dict[str, Measures] = {
    method: [(heading, "accuracy", ".1%", theirs)]
    for method, heading, theirs in (
        ("pairs", "Pairs, the published method", PAIRS),
        ("singles", "Singles", (None, 0.603, None, None)),
        ("triplets", "Triplets", (None, 0.603, None, None)),
        ("svm", "Linear SVM, also given five negatives", (None, 0.657, None, None)),
        ("random", "Pairs of random bits", (0.504,) * 4),
        ("prototype", "Prototype, our read-out", (None,) * 4),
    )
}
