"""A study's tables, from the measures of whichever of its runs have been measured."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from enactive.analysis.similarity import similarity
from enactive.data.tables import SEED_TABLES, read_table, table_path, write_table
from enactive.workflows.presets import RunConfig, departures
from enactive.workflows.replication.claims import CODE, TRAINED, claims, contrasts, seed_cka
from enactive.workflows.replication.jobs import measured_folder
from enactive.workflows.replication.plan import AGENT, Condition, Plan

DIGITS = 5


def summarise(plan: Plan, folder: Path) -> bool:
    """Returns whether there was anything to sum up."""
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    conditions, alike = [], {}
    for condition in plan.conditions.values():
        places = {seed: folder / measured_folder(plan, condition, seed) for seed in condition.seeds}
        found = {seed: place for seed, place in places.items() if place.exists()}
        for name in ("measures", "history", "performance", "sparsity"):
            own = [read_table(place, name) for place in found.values() if table_path(place, name).exists()]
            parts[name] += [table.assign(condition=condition.name) for table in own]
        if len(found) > 2:
            alike[condition.name] = _between_seeds(found)
            values = seed_cka(alike, condition.name, condition.name).rename_axis("seed").reset_index(name="value")
            keys = {"condition": condition.name, "network": TRAINED, "seen": plan.base.stand_in, "measure": "seed_cka"}
            parts["measures"].append(values.assign(**keys))
        conditions.append(_described(condition) | {"planned": len(places), "seeds": len(found)})
    if not parts["measures"]:
        return False
    tables = {name: pd.concat(rows, ignore_index=True) for name, rows in parts.items() if rows}
    tables |= {name: _public(tables[name]) for name in ("performance", "sparsity") if name in tables}
    tables |= {"conditions": pd.DataFrame(conditions), "contrasts": contrasts(plan, tables["measures"])}
    tables["claims"], tables["claim_seeds"] = claims(plan, tables["measures"], alike)
    for name, table in tables.items():
        write_table(folder, name, table[SEED_TABLES.get(name, table.columns)].round(DIGITS))
    return True


def _between_seeds(places: dict[int, Path]) -> pd.DataFrame:
    codes = {(str(seed), ""): np.load(place / CODE) for seed, place in places.items()}
    return pd.DataFrame(similarity(codes)["cka"].to_numpy().reshape(len(codes), -1), list(places), list(places))


def _public(table: pd.DataFrame) -> pd.DataFrame:
    """With networks named as in a study of one seed: by condition, beside the agent's baselines."""
    trained = table["network"] == TRAINED
    named = table.assign(network=table["condition"].where(trained, table["network"]))
    return named[trained | (table["condition"] == AGENT)].drop(columns="condition")


def _described(condition: Condition) -> dict[str, object]:
    config, role = condition.config, condition.role
    differing = departures(config) if isinstance(config, RunConfig) else []
    return {
        "condition": condition.name,
        "about": role.about,
        "changes": "; ".join(f"{key} {value}" for key, value in condition.changes.items() if key != "keep_trail"),
        "departures": "; ".join(f"{row['setting']}: {row['here']}" for row in differing),
    }
