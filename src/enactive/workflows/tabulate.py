"""Run every analysis that the inputs allow, and gather the results into the tables of `data.tables`."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from enactive.analysis import OK, actions, association, clusters, embedding, geometry, sparsity, values
from enactive.analysis.clusters import PAPER_K
from enactive.data.sources import ANALYSED_LAYER, Behaviour, History, Network, Source
from enactive.data.tables import ANALYSIS_TABLES

MOST_WORKERS = 4  # Each holds a few copies of one code.

Pieces = Iterator[tuple[str, pd.DataFrame]]  # Rows for named tables, computed only when iterated.


def tabulate(sources: Sequence[Source]) -> dict[str, pd.DataFrame]:
    """All tables that have any rows, with the networks in the order given."""
    networks = [(network, source) for source in sources for network in source.networks]
    jobs = [_keyed(_map(network), network=network.name) for network, _ in networks]  # The longest go first.
    jobs += [_keyed(_code(network, source), network=network.name) for network, source in networks]
    jobs += [_keyed(_frames(source), source=source.path.name) for source in sources]
    gathered = defaultdict(list)
    # One thread a job: sums keep their order, so the results do not depend on the number of cores. BLAS takes its
    # limit for the process and OpenMP for each thread.
    workers = min(MOST_WORKERS, os.cpu_count() or 1)
    with threadpool_limits(1), ThreadPoolExecutor(workers, initializer=lambda: threadpool_limits(1)) as pool:
        for name, rows in chain.from_iterable(pool.map(_run, jobs)):
            gathered[name].append(rows)
    return {name: pd.concat(gathered[name], ignore_index=True) for name in ANALYSIS_TABLES if name in gathered}


def _run(job: Pieces) -> list[tuple[str, pd.DataFrame]]:
    return [(name, rows[ANALYSIS_TABLES[name]]) for name, rows in job if len(rows)]


def _keyed(pieces: Pieces, **key: str) -> Pieces:
    for name, rows in pieces:
        yield name, rows.assign(**key)


def _omitted(subject: str, analysis: str, reason: str) -> tuple[str, pd.DataFrame]:
    return "omitted", pd.DataFrame([{"subject": subject, "analysis": analysis, "reason": reason}])


def _frames(source: Source) -> Pieces:
    """What is known of the frames, whichever network sees them."""
    name, run = source.path.name, source.behaviour
    for label, shown in source.labels.items():
        yield "labels", pd.DataFrame([{"label": label, "frames": shown.sum(), "share": shown.mean()}])
        yield "frame_labels", pd.DataFrame({"frame": np.flatnonzero(shown), "label": label})
    for column in source.ignored_columns:
        yield _omitted(name, f"the column {column}", "it holds no label values, such as 0 and 1")
    if not source.labels:
        yield _omitted(name, "labels", "no labels were given (--labels)")
    if run is None:
        yield _omitted(name, "behaviour", "a .npy file has no actions or images, and its rows may not be in time order")
        return
    if run.history is None:
        yield _omitted(name, "sparsity over training", "the recording holds no checkpoints")
    if not run.exits.any():
        yield _omitted(name, "value around exits", "the agent took no exit in the recording")
    combinations, rows = actions.action_combinations(run.actions, run.branches)
    yield "action_frequencies", actions.action_frequencies(run.actions, run.branches)
    yield "action_combinations", combinations
    columns = {
        "frame": np.arange(len(run.episode)),
        "episode": run.episode,
        "floor": run.floor,
        "reward": run.rewards,
        "exit": run.exits,
        "outcome": _outcomes(run),
        "combination": combinations["combination"].to_numpy()[rows],
        "action": combinations["action"].to_numpy()[rows],
    }
    yield "frames", pd.DataFrame(columns)


def _map(network: Network) -> Pieces:
    yield "tsne", embedding.tsne(network.code)


def _code(network: Network, source: Source) -> Pieces:
    code, run = network.code, source.behaviour
    about = {"source": source.path.name, "role": network.role, "frames": len(code), "units": code.shape[1]}
    yield "networks", pd.DataFrame([about])
    yield from _sparsity(network, ANALYSED_LAYER if run else "activations")
    clusterings = clusters.k_means(code)
    found = clusterings[PAPER_K]
    yield "choice_of_k", clusters.choice_of_k(code, clusterings)
    yield "clusters", clusters.cluster_sizes(found, PAPER_K)
    yield "frame_clusters", pd.DataFrame({"frame": np.arange(len(code)), "cluster": found})
    if source.labels:
        yield "cluster_labels", _as("label", association.near_correlation(found, PAPER_K, source.labels, None))
        yield "label_geometry", geometry.label_geometry(code, source.labels)
    if run is None:
        return
    yield "cluster_examples", clusters.cluster_examples(code, found)
    yield from _against_actions(code, clusterings, run)
    if source.labels:
        yield from _against_time("label", found, source.labels, run)
    if network.values is not None:
        yield from _values(network.values, run)
    if network.role == "actor" and run.history is not None:
        yield from _history(run.history)


def _sparsity(network: Network, analysed_layer: str) -> Pieces:
    yield "sparsity", sparsity.sparsity(network.code)
    yield "active_counts", sparsity.active_counts(network.code)
    yield "units", sparsity.unit_activity(network.code).assign(layer=analysed_layer)
    for layer, code in network.other_layers.items():
        yield "layer_sparsity", sparsity.sparsity(code).assign(layer=layer)
        yield "units", sparsity.unit_activity(code).assign(layer=layer)
    for layer, problem in network.skipped_layers.items():
        yield _omitted(network.name, f"sparsity of {layer}", f"the layer {problem}")


def _history(history: History) -> Pieces:
    known = np.isfinite(history.mean_floor)
    competence = {
        "mean_floor": np.where(known, history.mean_floor, 0.0),
        "status": np.where(known, OK, "no training episode had ended"),
    }
    for layer, codes in history.layers.items():
        table = sparsity.sparsity_over_training(codes, history.steps)
        yield "sparsity_history", table.assign(layer=layer, **competence)


def _against_actions(code: np.ndarray, clusterings: dict[int, np.ndarray], run: Behaviour) -> Pieces:
    classes = actions.action_classes(run.actions, run.branches)
    near = association.near_correlation(clusterings[PAPER_K], PAPER_K, classes, run.episode)
    yield "cluster_actions", _as("action", near)
    yield "sum_of_squares", association.sum_of_squares(near)
    yield from _against_time("action", clusterings[PAPER_K], classes, run)
    for k, found in clusterings.items():
        yield "action_association", association.overall_association(found, k, classes, run.episode).assign(k=k)
    by_class, summary = geometry.class_geometry(code, classes)
    yield "action_geometry", by_class.rename(columns={"name": "action"})
    yield "geometry", summary


def _against_time(kind: str, found: np.ndarray, events: association.Events, run: Behaviour) -> Pieces:
    yield f"{kind}_lags", _as(kind, association.lagged_correlation(found, PAPER_K, events, run.episode))
    yield f"{kind}_peaks", _as(kind, association.peak_correlation(found, PAPER_K, events, run.episode))


def _values(estimates: np.ndarray, run: Behaviour) -> Pieces:
    yield "values", pd.DataFrame({"frame": np.arange(len(estimates)), "value": estimates})
    yield "exit_values", values.value_around_exits(estimates, run.exits, run.episode)
    yield "value_changes", values.value_changes(estimates, run.exits, run.episode)
    yield "outcome_values", values.value_by_outcome(estimates, _outcomes(run))


def _outcomes(run: Behaviour) -> np.ndarray:
    return values.floor_outcomes(run.floor, run.exits, run.terminated, run.episode)


def _as(kind: str, table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns={"event": kind})
