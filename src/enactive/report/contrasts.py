"""The published claims that set the agent against other learners. docs/report.md states the rule for each outcome."""

from enactive.report import published
from enactive.report.evidence import Evidence, Missing
from enactive.report.findings import COLLAPSED, Finding, Outcome, Result, Rule, compare_gaps

CONTROLS = ("autoencoder", "classifier")
CLEAR = 0.02  # A smaller difference in mean accuracy counts as a match.
BY_PARTS = {0: Outcome.DIFFERS, 1: Outcome.WEAKER, 2: Outcome.AGREES}  # For a claim of two parts, by how many hold.


def contrasts(evidence: Evidence, source: str) -> tuple[list[Finding], list[str]]:
    """The claims that the folder can judge, and those that it cannot."""
    found, untested = [], []
    for claim, section, figure, rule in CLAIMS:
        try:
            found.append(Finding(claim, section, figure, *rule(evidence, evidence.network("actor", source))))
        except Missing:
            untested.append(claim)
    return found, untested


def _sparser(evidence: Evidence, agent: str) -> Result:
    own, *others = (evidence.row("sparsity", network=name) for name in (agent, *CONTROLS))
    text, outcomes = f"{own['active_fraction']:.1%} of the agent's units are active ({evidence.health(agent)}).", []
    for other, theirs in zip(others, published.CONTROLS_ACTIVE, strict=True):
        outcome, gap = compare_gaps(
            (own["active_fraction"], other["active_fraction"]), (published.ACTIVE_FRACTION[0], theirs)
        )
        text += f" In the {other['network']} {other['active_fraction']:.1%} are ({other['dead_units']} dead). {gap}"
        outcomes.append(outcome)
    if own["dead_units"] > COLLAPSED * own["units"]:
        return Outcome.UNKNOWN, f"{text} With most units dead, the agent's code has collapsed."
    return max(outcomes, key=list(Outcome).index), text


def _ignores_looks(evidence: Evidence, agent: str) -> Result:
    own, untrained, pixels = (
        [evidence.row("invariance", network=name, intervention=each, status="ok") for each in ("light", "theme")]
        for name in (agent, "untrained", "pixels")
    )
    text = (
        "Another light moves the agent's code {:.2f} times as far as removing a door does, and an unseen theme {:.2f} "
        "times. The ratios are {:.2f} and {:.2f} untrained, and {:.2f} and {:.2f} for the pixels."
    ).format(*(row["shift"] for row in (*own, *untrained, *pixels)))
    return BY_PARTS[sum(int(one["high"] < min(1, two["low"])) for one, two in zip(own, untrained, strict=True))], text


def _curious(evidence: Evidence, agent: str) -> Result:
    curious, random = (evidence.row("performance", network=name) for name in ("curious", "random"))
    code, untrained = (evidence.row("sparsity", network=name) for name in ("curious", "untrained"))
    outcome, gap = compare_gaps((code["active_fraction"], untrained["active_fraction"]), published.CURIOUS_ACTIVE)
    text = (
        f"The curious agent opens {curious['mean_doors']:.1f} doors an episode and a random policy "
        f"{random['mean_doors']:.1f}. They reach floors {curious['mean_floor']:.1f} and {random['mean_floor']:.1f}. "
        f"{code['active_fraction']:.1%} of the agent's units are active and {code['dead_units']} are dead, with "
        f"{untrained['active_fraction']:.1%} active untrained. {gap}"
    )
    if not curious["low"] > random["high"]:
        return Outcome.DIFFERS, f"{text} It does not clearly climb higher than a random policy."
    return outcome if outcome is Outcome.AGREES else Outcome.WEAKER, text


def _concepts(evidence: Evidence, agent: str) -> Result:
    def accuracy(network: str, examples: int = published.EXAMPLES, method: str = "pairs") -> float:
        return evidence.row("concept_means", network=network, method=method, examples=examples)["accuracy"]

    name = "curious" if len(evidence.maybe("concept_means", network="curious")) else agent
    one, who = accuracy(name, 1), "curious" if name == "curious" else "rewarded"
    found = [[accuracy(each, method=method) for each in (name, *CONTROLS)] for method in ("pairs", "prototype")]
    text = (
        "By the published method the {} agent's code gives {:.1%} from one example and {:.1%} from five, against "
        "{:.1%} for the autoencoder's and {:.1%} for the classifier's. Our read-out gives {:.1%}, {:.1%} and {:.1%}."
    ).format(who, one, *found[0], *found[1])
    if one < 0.5 + CLEAR:
        return Outcome.DIFFERS, text
    # A classifier's code can fail the published method only for being dense, so a match must hold under both.
    matches = all(own > classifier - CLEAR for own, _, classifier in found)
    return BY_PARTS[int(matches) + int(found[0][0] > found[0][1] + CLEAR)], text


def _robust(evidence: Evidence, agent: str) -> Result:
    text, steadier = "As a share of the way to another frame's code,", 0
    for change, name, end in (("noise", "pixel noise", ", and"), ("theme", "an unseen theme", ".")):
        where = {"measure": "code", "intervention": change, "status": "ok"}
        own, other = (evidence.row("robustness", network=each, **where) for each in (agent, "classifier"))
        text += (
            f" {name} moves the agent's code by {own['shift']:.0%} and the classifier's by {other['shift']:.0%}{end}"
        )
        steadier += int(own["high"] < other["low"])
    return BY_PARTS[steadier], text


CLAIMS: list[tuple[str, str, str, Rule]] = [
    (
        "The code is sparser than an autoencoder's or a classifier's",
        "active-counts",
        "{:.1%} active, against {:.1%} and {:.1%}".format(published.ACTIVE_FRACTION[0], *published.CONTROLS_ACTIVE),
        _sparser,
    ),
    ("The code ignores lighting and texture", "invariance", "read from a t-SNE map", _ignores_looks),
    (
        "Curiosity alone yields navigation and a sparse code",
        "performance",
        f"{published.CURIOUS_ACTIVE[0]:.1%} active",
        _curious,
    ),
    (
        "One example names a concept; five beat an autoencoder's code and match a classifier's",
        "concepts",
        "{1:.1%} for a curious agent and {0:.1%} for a rewarded one, against {2:.1%} and {3:.1%}".format(
            *published.PAIRS
        ),
        _concepts,
    ),
    ("The code is more robust than a supervised one", "robustness", "stated; no figures are available", _robust),
]


def concept_description(evidence: Evidence, network: str) -> str:
    means = evidence.maybe("concept_means", network=network, examples=published.EXAMPLES).set_index("method")
    if means.empty:
        return ""
    accuracy, first = means["accuracy"], means.iloc[0]
    return (
        f"From {published.EXAMPLES} examples, under the {first['protocol']} protocol, the mean accuracy over "
        f"{first['concepts']} concept{'s' * int(first['concepts'] > 1)} is {accuracy['pairs']:.1%} by pairs and "
        f"{accuracy['prototype']:.1%} by prototype. Random bits give {accuracy['random']:.1%}."
    )
