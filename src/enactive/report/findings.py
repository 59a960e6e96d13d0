"""What was found, in sentences built from the tables. docs/report.md states the rule for each outcome."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

import pandas as pd

from enactive.report import published
from enactive.report.comparisons import number
from enactive.report.evidence import Evidence, Missing
from enactive.report.published import LEVEL_DOOR

# Our gap between agent and untrained network, as a share of the published gap.
FULL_GAP, SOME_GAP = 0.75, 0.1
LOWER = 0.1  # The share by which the value on failed floors must be below that on finished ones.
COLLAPSED = 0.5  # The share of dead units beyond which a code is broken and not sparse.


class Outcome(Enum):
    AGREES = "As published"
    WEAKER = "Same direction, weaker"
    DIFFERS = "Not as published"
    UNKNOWN = "Cannot be judged"


@dataclass(frozen=True)
class Finding:
    claim: str
    section: str
    published: str
    outcome: Outcome
    text: str


Result = tuple[Outcome, str]
Rule = Callable[[Evidence, str], Result]


def findings(evidence: Evidence, source: str) -> list[Finding]:
    """Each published claim against one recording's actor and its untrained baseline."""
    return [Finding(claim, section, figure, *_judge(rule, evidence, source)) for claim, section, figure, rule in CLAIMS]


def _judge(rule: Rule, evidence: Evidence, source: str) -> Result:
    try:
        return rule(evidence, source)
    except Missing as missing:
        return Outcome.UNKNOWN, f"This folder lacks the data ({missing})."


def description(evidence: Evidence, network: str) -> str:
    """What can be said of a network that no published claim is judged on."""
    code = evidence.row("sparsity", network=network)
    text = (
        f"{code['active_fraction']:.1%} of its {code['units']} units are active in an average frame, "
        f"{code['units_ever_active']} ever are, and {code['dead_units']} are dead; its Gini coefficient is "
        f"{code['gini']:.3f}. {_competence(evidence, network)}"
    )
    for row in evidence.maybe("action_association", network=network, k=published.K, status="ok").itertuples():
        text += (
            f" The squared correlations of its clusters with actions add up to {row.sum_of_squares:.3f}, where chance "
            f"gives up to {row.chance:.3f}."
        )
    pairs = evidence.maybe("cluster_labels", network=network, status="ok")
    if len(pairs):
        best = pairs.loc[pairs["r"].idxmax()]
        text += f" The label that goes best with one of its clusters is {best['label']} (r = {best['r']:.2f})."
    return text


def compare_gaps(ours: tuple[float, float], theirs: tuple[float, float]) -> Result:
    """Our (agent, untrained) difference against the published one."""
    share = (ours[0] - ours[1]) / (theirs[0] - theirs[1])
    if share <= -SOME_GAP:
        return Outcome.DIFFERS, "The difference runs the other way from the published one."
    if share < SOME_GAP:
        return Outcome.DIFFERS, "Next to the published gap, the two hardly differ."
    return Outcome.AGREES if share >= FULL_GAP else Outcome.WEAKER, f"The gap is {share:.0%} of the published one."


def _pair(evidence: Evidence, source: str, table: str, **where: object) -> tuple[pd.Series, pd.Series]:
    actor, untrained = (evidence.network(role, source) for role in ("actor", "untrained"))
    return evidence.row(table, network=actor, **where), evidence.row(table, network=untrained, **where)


def _competence(evidence: Evidence, network: str) -> str:
    if (mean := evidence.mean_score(network)) is not None:
        return f"It reaches floor {mean:.1f} on average." if evidence.in_tower else _reward(evidence, network)
    for row in evidence.maybe("reconstruction", network=network).itertuples():
        return f"It repaints {row.variance_explained:.0%} of the variance of unseen frames."
    if len(named := evidence.maybe("class_scores", network=network)):
        return f"Its own answers have an F1 of {named['f1'].min():.2f} to {named['f1'].max():.2f}."
    about = evidence.row("networks", network=network)
    if about["role"] == "actor" and "tower" in evidence.recordings.get(about["source"], {}):
        highest = evidence.rows("frames", source=about["source"])["floor"].max()
        return f"Its competence was not scored; the highest floor in its recording is {highest}."
    return "Its competence is not known here, and a network that has learned nothing can be the sparsest."


def _reward(evidence: Evidence, network: str) -> str:
    own, random = evidence.row("performance", network=network), evidence.row("performance", network="random")
    mean, low, high, chance = (
        number(each, ".3g") for each in (*own[["mean_reward", "low", "high"]], random["mean_reward"])
    )
    side = "clearly above" if own["low"] > random["high"] else "not clearly above"
    return (
        f"It earns {mean} in an episode (95% interval {low} to {high}, over {own['episodes']} unseen ones), which is "
        f"{side} a random policy's {chance}."
    )


def _learns(evidence: Evidence, source: str) -> Result:
    agent = evidence.row("performance", network=evidence.network("actor", source))
    scores = evidence.rows("performance")
    baselines = scores[scores["network"].isin(["random", "untrained"])]
    text = (
        f"On {agent['episodes']} towers that it never trained on, the agent reaches floor {agent['mean_floor']:.1f} on "
        f"average (95% interval {agent['low']:.1f} to {agent['high']:.1f})."
    )
    if baselines.empty:
        return Outcome.UNKNOWN, f"{text} There is no baseline to compare it with."
    names = {"random": "A random policy", "untrained": "The untrained network"}
    text += "".join(f" {names[row.network]} reaches {row.mean_floor:.1f}." for row in baselines.itertuples())
    if not agent["low"] > baselines["high"].max():
        return Outcome.DIFFERS, f"{text} The agent is not clearly the better."
    return Outcome.AGREES if agent["mean_floor"] >= FULL_GAP * published.MEAN_FLOOR else Outcome.WEAKER, text


def _value_rises(evidence: Evidence, source: str) -> Result:
    rise = evidence.row("value_changes", network=evidence.network("actor", source), phase="approach")
    if rise["status"] != "ok":
        return Outcome.UNKNOWN, f"The recording has {rise['status']} with a full approach."
    change, low, high = (number(rise[column], "+.3g") for column in ("change", "low", "high"))
    text = (
        f"The value rises on the approach to {rise['rising']} of {rise['exits']} exits. "
        f"The mean change is {change} (95% interval {low} to {high})."
    )
    return Outcome.AGREES if rise["low"] > 0 else Outcome.DIFFERS, text


def _value_falls(evidence: Evidence, source: str) -> Result:
    means = evidence.rows("outcome_values", network=evidence.network("actor", source)).set_index("outcome")
    for outcome in ("failed", "finished"):
        if outcome not in means.index:
            return Outcome.UNKNOWN, f"The agent {outcome} no floor in the recording."
    failed, finished = means.loc["failed", "mean_value"], means.loc["finished", "mean_value"]
    text = (
        f"The mean value is {number(failed, '.3g')} on floors where an episode was lost, and "
        f"{number(finished, '.3g')} on floors that the agent finished. A lost floor is also late in its episode, "
        "when less time and reward remain."
    )
    return Outcome.AGREES if finished - failed > LOWER * abs(finished) else Outcome.DIFFERS, text


def _sparse(evidence: Evidence, source: str) -> Result:
    agent, untrained = _pair(evidence, source, "sparsity")
    outcome, gap = compare_gaps((agent["active_fraction"], untrained["active_fraction"]), published.ACTIVE_FRACTION)
    if agent["dead_units"] > COLLAPSED * agent["units"]:
        outcome, gap = Outcome.UNKNOWN, "With most units dead, this code has collapsed and is not merely sparse."
    elif outcome is not Outcome.DIFFERS and _judge(_learns, evidence, source)[0] is Outcome.DIFFERS:
        outcome, gap = Outcome.UNKNOWN, "But the agent has not been shown to learn, so this may be a failure's code."
    text = (
        f"In an average frame {agent['active_fraction']:.1%} of the agent's visual units are active, against "
        f"{untrained['active_fraction']:.1%} untrained. {gap} Of {agent['units']} units, {untrained['dead_units']} are "
        f"dead in the untrained network and {agent['dead_units']} in the agent. "
    )
    return outcome, text + _competence(evidence, agent["network"])


def _contrast(pair: tuple[pd.Series, pd.Series], column: str, theirs: tuple[float, float], measure: str) -> Result:
    """A measure of agent and untrained network against the published pair, and against chance where that is known."""
    agent, untrained = pair
    for row in pair:
        if row["status"] != "ok":
            return Outcome.UNKNOWN, f"There is no value for {row['network']}: {row['status']}."
    text = f"{measure} is {agent[column]:.3f} for the agent and {untrained[column]:.3f} untrained."
    if "chance" in agent:
        if agent[column] <= agent["chance"]:
            return Outcome.DIFFERS, f"{text} The agent's does not exceed what chance gives ({agent['chance']:.3f})."
        text += f" Chance gives up to {agent['chance']:.3f}."
    outcome, gap = compare_gaps((agent[column], untrained[column]), theirs)
    return outcome, f"{text} {gap}"


def _actions(evidence: Evidence, source: str) -> Result:
    pair = _pair(evidence, source, "action_association", k=published.K)
    return _contrast(pair, "sum_of_squares", published.SUM_OF_SQUARES, "The sum of squared correlations")


def _doors(evidence: Evidence, source: str) -> Result:
    pair = _pair(evidence, source, "label_peaks", label=LEVEL_DOOR)
    return _contrast(pair, "highest_r", published.DOOR_R, "The highest r of a cluster with a level door in view")


def _closeness(evidence: Evidence, source: str) -> Result:
    measure = "Over the four commonest actions, the distance between frames that share one, relative to any two,"
    return _contrast(_pair(evidence, source, "geometry"), "distance_ratio_commonest", published.DISTANCE_RATIO, measure)


CLAIMS: list[tuple[str, str, str, Rule]] = [
    (
        "An agent learns the tower from pixels",
        "performance",
        f"floor {published.MEAN_FLOOR} on average, in Unity's tower",
        _learns,
    ),
    ("Its value estimate rises before an exit", "exits", "shown in a figure", _value_rises),
    ("Its value estimate is low on a floor it fails", "run", "shown in a figure", _value_falls),
    (
        "Its visual code turns sparse, unasked",
        "units",
        "{:.2%} active; untrained {:.2%}".format(*published.ACTIVE_FRACTION),
        _sparse,
    ),
    (
        "Clusters of the code go with actions",
        "sum-of-squares",
        "{}; untrained {}".format(*published.SUM_OF_SQUARES),
        _actions,
    ),
    ("Clusters of the code go with level doors", "door-lags", "{}; untrained {}".format(*published.DOOR_R), _doors),
    (
        "Frames with the same action lie close together",
        "action-geometry",
        "{}; untrained {}".format(*published.DISTANCE_RATIO),
        _closeness,
    ),
]
