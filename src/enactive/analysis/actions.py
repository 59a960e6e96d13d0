"""What an agent did: how often it chose each option of each branch, and which combinations were commonest."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

NAMED_COMBINATIONS = 5  # The authors' later code takes the five commonest and pools the rest.
REST = "all others"
IDLE = "no action"

Branches = Mapping[str, Sequence[str]]  # The options of each branch, in the order of the actions' columns.


def action_frequencies(actions: np.ndarray, branches: Branches) -> pd.DataFrame:
    """One row per option of each branch, chosen or not. actions: [T, branches] of option numbers."""
    rows = [
        (branch, option, int((column == number).sum()))
        for column, (branch, options) in zip(actions.T, branches.items(), strict=True)
        for number, option in enumerate(options)
    ]
    table = pd.DataFrame(rows, columns=["branch", "option", "frames"])
    return table.assign(share=table["frames"] / len(actions))


def action_combinations(actions: np.ndarray, branches: Branches) -> tuple[pd.DataFrame, np.ndarray]:
    """One row per combination that occurs, commonest first, and [T] the row of each frame.

    The column `action` is its class: one of the five commonest, or `REST`. Ties go to the lower option numbers.
    """
    found, which, counts = np.unique(actions, axis=0, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    names = [_describe(combination, branches) for combination in found[order]]
    named = names[:NAMED_COMBINATIONS]
    table = pd.DataFrame(
        {
            "combination": names,
            "options": [" ".join(map(str, combination)) for combination in found[order]],
            "frames": counts[order],
            "share": counts[order] / len(actions),
            "action": named + [REST] * (len(names) - len(named)),
        }
    )
    return table, np.argsort(order)[which.ravel()]


def action_classes(actions: np.ndarray, branches: Branches) -> dict[str, np.ndarray]:
    """The [T] indicator of each class of `action_combinations`, commonest first. `REST` is last, even if empty."""
    table, rows = action_combinations(actions, branches)
    named = table["combination"].iloc[:NAMED_COMBINATIONS]
    return {name: rows == row for row, name in enumerate(named)} | {REST: rows >= NAMED_COMBINATIONS}


def _describe(combination: np.ndarray, branches: Branches) -> str:
    """Such as "move forward + jump". An option named "none" or "no" goes unsaid, and "yes" is its branch's name."""
    chosen = {branch: options[number] for number, (branch, options) in zip(combination, branches.items(), strict=True)}
    if len(chosen) == 1 and not (only := next(iter(chosen.values()))).lstrip("-").replace(".", "", 1).isdigit():
        return only
    said = {branch: option for branch, option in chosen.items() if option not in ("none", "no")}
    return " + ".join(branch if option == "yes" else f"{branch} {option}" for branch, option in said.items()) or IDLE
