"""The tables of one recording, and those of a group."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from enactive.city.gaze import heat, houses, movement
from enactive.city.gaze.samples import LOST, OTHER, SKY, Samples
from enactive.city.gaze.scene import Scene
from enactive.city.gaze.setup import Bounds

MOST_LOST = 0.3  # From this share on, Walter et al. leave a person out of the gaze graph.
Tables = dict[str, pd.DataFrame]


def one_recording(samples: Samples, scene: Scene | None, bounds: Bounds | None) -> Tables:
    hits = scene.cast(samples.positions, samples.rays) if scene else samples.hits
    assert hits is not None
    gazes, edges = houses.gazes(samples, hits)
    dwell = houses.dwell(samples, hits, gazes, edges)
    cells = movement.cells(samples, *((bounds.west, bounds.north) if bounds else (0, 0)))
    distances, last = pd.Series(hits.distances[hits.met >= 0]), samples.headings[-1]
    row = {
        "samples": len(hits.met),
        "minutes": samples.seconds[-1] / 60,
        "rate": 1 / samples.period,
        "direction": "head" if samples.logs.gaze == "none" else "eye",
        **{
            f"{name}_fraction": (hits.met == kind).mean()
            for name, kind in (("lost", LOST), ("sky", SKY), ("other", OTHER))
        },
        "house_fraction": (hits.met >= 0).mean(),
        "houses_hit": len(dwell),
        "house_numbers_hit": dwell["house"].nunique(),
        "seconds_per_house": dwell["seconds"].mean(),
        "mean_distance": distances.mean(),
        "median_distance": distances.median(),
        "gazes": len(gazes),
        "houses_gazed": gazes["collider"].nunique(),
        "edges": len(edges),
        "house_entropy": houses.house_entropy(samples, hits),
        "path_length": movement.steps(samples).sum(),
        "cells": len(cells),
        "last_heading": last,
        "north_error": min(last, 360 - last),
        "ray_error": samples.ray_error,
    }
    tables = {"recordings": pd.DataFrame([row]), "dwell": dwell, "gazes": gazes, "edges": edges, "cells": cells}
    tables["paths"] = movement.path(samples)
    if samples.logs.gaze != "none":  # Else the gaze is always in the middle of the screen.
        tables["movement"] = movement.gaze_by_movement(samples)
        maps = {
            name: found for name, points in heat.point_sets(samples, hits, scene) if (found := heat.heat_map(points))
        }
        for place, name in enumerate(("heat", "heat_peaks") if maps else ()):
            tables[name] = pd.concat(found[place].assign(points=kind) for kind, found in maps.items())
    return tables


def whole_group(tables: Tables) -> Tables:
    """From all recordings' tables, with a column `participant`. Cells and heat are pooled."""
    recordings, dwell = tables["recordings"], tables["dwell"]
    cells = (
        tables["cells"]
        .groupby(["east", "north"], as_index=False)
        .agg(participants=("seconds", "size"), seconds=("seconds", "sum"))
    )
    recordings = recordings.assign(
        coverage=recordings["cells"] / len(cells), in_graph=recordings["lost_fraction"] < MOST_LOST
    )
    houses_seen = dwell.groupby("collider").agg(
        house=("house", "first"), participants=("seconds", "size"), east=("east", "median"), north=("north", "median")
    )
    houses_seen["seconds"] = dwell.groupby("collider")["seconds"].sum() / len(recordings)
    graphed = dwell[dwell["participant"].isin(recordings.loc[recordings["in_graph"], "participant"])].groupby(
        "collider"
    )
    houses_seen["degree"] = (graphed["degree"].sum() / recordings["in_graph"].sum()).reindex(
        houses_seen.index, fill_value=0
    )
    in_graph = (graphed["gazes"].sum() > 0).reindex(houses_seen.index, fill_value=False)
    houses_seen["landmark"] = houses.stands_out(houses_seen["degree"], in_graph)
    found = {"recordings": recordings, "cells": cells, "houses": houses_seen.reset_index(), "group": _means(recordings)}
    if "heat" in tables:
        people = tables["heat"].groupby("points")["participant"].nunique()
        pooled = tables["heat"].groupby(["points", "right", "ln_distance"], as_index=False, sort=False)["share"].sum()
        found["heat"] = pooled.assign(share=pooled["share"] / pooled["points"].map(people))
    return tables | found


def _means(recordings: pd.DataFrame) -> pd.DataFrame:
    """With Student's 95% interval over participants. A heading wraps around, so it has no plain mean."""
    values = recordings.select_dtypes("number").drop(columns="last_heading").dropna(axis=1, how="all")
    table = values.agg(["count", "mean", "std", "median"]).T.set_axis(["participants", "mean", "sd", "median"], axis=1)
    margin = stdtrit(table["participants"] - 1, 0.975) * table["sd"] / np.sqrt(table["participants"])
    bounds = {"low": table["mean"] - margin, "high": table["mean"] + margin}
    return table.astype({"participants": int}).assign(**bounds).rename_axis("measure").reset_index()
