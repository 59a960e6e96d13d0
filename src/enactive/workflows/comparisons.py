"""The analyses that set networks side by side on the same frames, as rows for `tabulate`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from enactive.analysis import concepts, dimension, invariance, readout, selectivity, similarity, tasks
from enactive.data.sources import PIXELS, Network, Source
from enactive.workflows.pieces import Pieces, keyed, omitted

NOT_A_CONCEPT = "no_door"
MOST_CONCEPT_UNITS = 4096


class NoConcepts(ValueError):
    """No label is shown often enough, and lacked often enough, to be learned."""


def comparison_jobs(sources: Sequence[Source]) -> Iterator[Pieces]:
    for source in sources:
        for network in source.networks:
            yield keyed(_network(network, source), network=network.name)
        if source.pixel_shifts:
            yield keyed(_shifts({"code": source.pixel_shifts}, source), network=PIXELS)
    # Arrays of one length are taken to describe the same frames, as one table of labels does.
    alike: dict[object, list[Network]] = defaultdict(list)
    for source in sources:
        alike[source.path if source.recorded else source.frames] += source.networks
    yield from (_similarity(networks) for networks in alike.values())


def _groups(source: Source) -> np.ndarray:
    """What a split must keep together: a tower's or an episode's frames, or nothing where that is not known."""
    return np.arange(source.frames) if source.towers is None else source.towers


def _network(network: Network, source: Source) -> Pieces:
    yield from zip(("spectrum", "dimension"), dimension.principal_components(network.code), strict=True)
    if source.labels:
        yield from zip(
            ("unit_selectivity", "selectivity"), selectivity.selectivity(network.code, source.labels), strict=True
        )
    if targets := source.labels | source.targets:
        yield "readout", readout.linear_readout(network.code, targets, _groups(source))
    yield from task_scores(network, source)
    yield from _shifts(network.shifts, source)


def task_scores(network: Network, source: Source) -> Pieces:
    if network.predictions:
        yield "class_scores", tasks.class_scores(network.predictions, source.labels)
    if network.errors is not None and source.mean_image_errors is not None:
        yield "reconstruction", tasks.reconstruction(network.errors, source.mean_image_errors)


def _shifts(shifts: dict[str, dict[str, np.ndarray]], source: Source) -> Pieces:
    for measure, distances in shifts.items():
        assert source.shift_towers is not None
        yield (
            "robustness",
            invariance.relative_shifts(distances, "other_frame", source.shift_towers).assign(measure=measure),
        )
        if measure == "code":
            looks = {change: each for change, each in distances.items() if change in ("light", "theme", "door")}
            yield "invariance", invariance.relative_shifts(looks, "door", source.shift_towers)


def _similarity(networks: Sequence[Network]) -> Pieces:
    codes = {(network.name, layer): code for network in networks for layer, code in network.layers.items()}
    if len(codes) > 1:
        yield "similarity", similarity.similarity(codes)


def concept_jobs(sources: Sequence[Source], protocol: str, repeats: int, sweep: bool) -> list[Pieces]:
    """Refuses, before any work, a file from which no concept can be learned."""
    jobs: list[Pieces] = []
    for source in sources:
        labels = {name: shown for name, shown in source.labels.items() if name != NOT_A_CONCEPT}
        if not labels:
            raise NoConcepts(f"{source.path} has no labels to learn concepts from; give a table with --labels")
        splits, usable = concepts.plan(labels, _groups(source), protocol, repeats)
        sides = (
            ""
            if protocol == "published"
            else f" in each half of the {'frames' if source.towers is None else 'towers or episodes'}"
        )
        reason = f"it needs {concepts.USUAL} frames with it and {concepts.USUAL} without{sides}"
        if not usable:
            advice = ". `enactive stimuli` makes a set that has them" * bool(source.recorded and source.behaviour)
            raise NoConcepts(f"{source.path} has no label that can be learned as a concept: {reason}{advice}")
        jobs += [
            iter([omitted(source.path.name, f"the concept {name}", reason)]) for name in labels if name not in usable
        ]
        for network in source.networks:
            if (units := network.code.shape[1]) > MOST_CONCEPT_UNITS:
                raise ValueError(f"{network.name} has {units:,} units; concepts take at most {MOST_CONCEPT_UNITS:,}")
            job = _concepts(network.code, {name: labels[name] for name in usable}, splits, protocol, sweep)
            jobs.append(keyed(job, network=network.name, protocol=protocol))
    return jobs


def _concepts(
    code: np.ndarray, labels: dict[str, np.ndarray], splits: list[concepts.Split], protocol: str, sweep: bool
) -> Iterator[tuple[str, pd.DataFrame]]:
    yield from concepts.concept_tables(code, labels, splits, published=protocol == "published", sweep=sweep).items()
