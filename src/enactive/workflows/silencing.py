"""What silencing sets of units, or an unseen theme, does to an agent's behaviour."""

import numpy as np
import pandas as pd

from enactive.analysis.silencing import behaviour_changes, chosen_units
from enactive.data.sources import Source
from enactive.workflows.evaluate import score
from enactive.workflows.interventions import unseen_theme
from enactive.workflows.runs import Run

MOST_TOWERS = 24


def silencing(run: Run, stimuli: Source, towers: int) -> pd.DataFrame:
    """The units are chosen on the stimulus set, and every condition plays the same unseen towers."""
    in_tower = run.config.in_tower
    code = next(network.code for network in stimuli.networks if network.name == run.name)
    sets = {"intact": np.zeros(0, int), **chosen_units(code, {"door": ~stimuli.labels["no_door"]} if in_tower else {})}
    players = {name: run.network.silenced(units.tolist()) for name, units in sets.items()}
    towers = min(towers, MOST_TOWERS)
    played = [score(run, {**players}, towers)["episodes"]]
    if in_tower and (theme := unseen_theme(run.config)) is not None:
        played.append(
            score(run, {"unseen theme": run.network}, towers, visual_theme=0, default_theme=int(theme))["episodes"]
        )
    table = behaviour_changes(pd.concat(played).rename(columns={"network": "condition"}), "intact", run.config.score)
    units = [" ".join(map(str, sorted(sets.get(name, [])))) for name in table["condition"]]
    return table.assign(network=run.name, silenced_units=units)[["network", *table, "silenced_units"]]
