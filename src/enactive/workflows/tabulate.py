"""The analyses of the paper on embodiment, as far as the inputs allow them, as rows for the tables of `data.tables`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from enactive.analysis import OK, actions, association, clusters, embedding, geometry, sparsity, values
from enactive.analysis.clusters import PAPER_K
from enactive.data.sources import Behaviour, History, Network, Source
from enactive.workflows.pieces import Pieces, keyed, omitted


def paper_jobs(sources: Sequence[Source]) -> list[Pieces]:
    networks = [(network, source) for source in sources for network in source.networks]
    jobs = [keyed(_map(network), network=network.name) for network, _ in networks]  # The longest go first.
    jobs += [keyed(_code(network, source), network=network.name) for network, source in networks]
    return jobs + [keyed(_frames(source), source=source.path.name) for source in sources]


def roster(sources: Sequence[Source]) -> Pieces:
    for source in sources:
        for network in source.networks:
            about = {"network": network.name, "source": source.path.name, "role": network.role}
            yield "networks", pd.DataFrame([about | {"frames": source.frames, "units": network.code.shape[1]}])


def _frames(source: Source) -> Pieces:
    """What is known of the frames, whichever network sees them."""
    name, run = source.path.name, source.behaviour
    for label, shown in source.labels.items():
        yield "labels", pd.DataFrame([{"label": label, "frames": shown.sum(), "share": shown.mean()}])
        yield "frame_labels", pd.DataFrame({"frame": np.flatnonzero(shown), "label": label})
    for column in source.ignored_columns:
        yield omitted(name, f"the column {column}", "it holds no label values, such as 0 and 1")
    if not source.labels:
        yield omitted(
            name,
            "labels",
            "its frames have none (see --labels-from)" if source.recorded else "no labels were given (--labels)",
        )
    if run is None:
        yield omitted(name, "behaviour", "it has no actions, and its rows may not be in time order")
        return
    if run.disorder:
        yield omitted(name, "lags", run.disorder)
    if not run.branches:
        yield omitted(name, "actions", "its table has no column `action`")
        return
    if run.history is None and source.recorded:
        yield omitted(name, "sparsity over training", "the recording holds no checkpoints")
    if not run.exits.any() and source.recorded:
        reason = "the agent took no exit in the recording" if run.in_tower else "only the tower has exits"
        yield omitted(name, "value around exits", reason)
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
    yield from _sparsity(network)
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
    if run.branches:
        yield from _against_actions(code, clusterings, run)
    if source.labels and not run.disorder:
        yield from _against_time("label", found, source.labels, run)
    if network.values is not None:
        yield from _values(network.values, run)
    if network.role == "actor" and run.history is not None:
        yield from _history(run.history)


def _sparsity(network: Network) -> Pieces:
    yield "sparsity", sparsity.sparsity(network.code)
    yield "active_counts", sparsity.active_counts(network.code)
    yield "units", sparsity.unit_activity(network.code).assign(layer=network.layer)
    for layer, code in network.other_layers.items():
        yield "layer_sparsity", sparsity.sparsity(code).assign(layer=layer)
        yield "units", sparsity.unit_activity(code).assign(layer=layer)
    for layer, problem in network.skipped_layers.items():
        yield omitted(network.name, f"sparsity of {layer}", f"the layer {problem}")


def _history(history: History) -> Pieces:
    status = np.where(
        np.isfinite([history.mean_floor, history.mean_reward]).any(0), OK, "no training episode had ended"
    )
    competence = {name: np.nan_to_num(getattr(history, name)) for name in ("mean_floor", "mean_reward")} | {
        "status": status
    }
    for layer, codes in history.layers.items():
        table = sparsity.sparsity_over_training(codes, history.steps)
        yield "sparsity_history", table.assign(layer=layer, **competence)


def _against_actions(code: np.ndarray, clusterings: dict[int, np.ndarray], run: Behaviour) -> Pieces:
    classes = actions.action_classes(run.actions, run.branches)
    near = association.near_correlation(clusterings[PAPER_K], PAPER_K, classes, None if run.disorder else run.episode)
    yield "cluster_actions", _as("action", near)
    yield "sum_of_squares", association.sum_of_squares(near)
    if not run.disorder:
        yield from _against_time("action", clusterings[PAPER_K], classes, run)
    for k, found in () if run.disorder else clusterings.items():
        yield "action_association", association.overall_association(found, k, classes, run.episode).assign(k=k)
    by_class, summary = geometry.class_geometry(code, classes)
    yield "action_geometry", by_class.rename(columns={"name": "action"})
    yield "geometry", summary


def _against_time(kind: str, found: np.ndarray, events: association.Events, run: Behaviour) -> Pieces:
    yield f"{kind}_lags", _as(kind, association.lagged_correlation(found, PAPER_K, events, run.episode))
    yield f"{kind}_peaks", _as(kind, association.peak_correlation(found, PAPER_K, events, run.episode))


def _values(estimates: np.ndarray, run: Behaviour) -> Pieces:
    yield "values", pd.DataFrame({"frame": np.arange(len(estimates)), "value": estimates})
    if not run.in_tower:
        return
    yield "exit_values", values.value_around_exits(estimates, run.exits, run.episode)
    yield "value_changes", values.value_changes(estimates, run.exits, run.episode)
    yield "outcome_values", values.value_by_outcome(estimates, _outcomes(run))


def _outcomes(run: Behaviour) -> np.ndarray:
    outcomes = values.stage_outcomes(run.floor, run.exits, run.terminated, run.episode)
    return outcomes if run.in_tower else np.where(outcomes == values.FAILED, "ended", outcomes)  # Won or lost.


def _as(kind: str, table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns={"event": kind})
