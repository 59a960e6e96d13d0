"""`enactive stimuli`: a balanced, labelled set of frames from many towers, and what networks make of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from enactive.data.images import ImageFolder
from enactive.data.recording import RecordingWriter, as_picture, write_recording
from enactive.learning.capture import BATCH, capture
from enactive.learning.controls import Autoencoder, Classifier
from enactive.learning.network import Network
from enactive.tower.doors import door_targets
from enactive.tower.labels import LABELS, frame_labels
from enactive.tower.moment import Moment
from enactive.workflows.interventions import Interventions
from enactive.workflows.own.play import stimulus_rows
from enactive.workflows.presets import PER_LABEL, Device
from enactive.workflows.progress import progress
from enactive.workflows.runs import STIMULUS_TOWERS, describe_world, networks_of, open_runs, spaces_of
from enactive.workflows.wander import wander
from enactive.workflows.world import World

LAYERS = ("layers/convolution", "layers/dense", "layers/visual")
MIN_PER_LABEL, MAX_PER_LABEL = 10, 2000  # More would reach the towers that controls train in.
WORLDS, HORIZON = 64, 240
PLAIN_SHARE = 2e-3  # A frame is chosen for a thing only if the thing covers this much of it.
PER_TOWER = 3  # Frames chosen for each label in one tower.
CHANCE = 0.1  # That a glimpse of a world is considered at all, so that a tower's frames lie apart in time.
SHOWN = 8  # Reconstructions that are kept as pictures.
ALL_CONTENT = {"allowed_rooms": 2, "allowed_modules": 2, "total_floors": 100, "floor_file": None}


def check_per_label(per_label: int) -> None:
    if not MIN_PER_LABEL <= per_label <= MAX_PER_LABEL:
        raise ValueError(f"per_label is {per_label}; it must be from {MIN_PER_LABEL} to {MAX_PER_LABEL:,}")


def stimuli(
    runs: Path | str | Sequence[Path | str],
    out: Path | str,
    per_label: int = PER_LABEL,
    *,
    images: Path | str | None = None,
    device: Device = "auto",
) -> Path:
    """Write a new stimulus set (docs/formats.md) and return its path.

    In the tower the scripted expert finds the frames, so they favour no network. In another environment the first run
    and a random policy do. Or they are the `images` of a folder that has a sub-folder for each concept.
    """
    check_per_label(per_label)
    opened = open_runs(runs, device)
    first, networks = next(iter(opened.values())), networks_of(opened)
    if images is None:
        return write_stimuli(networks, first.config, Path(out), per_label, first.network)
    (picture, vector), colours = spaces_of(first.config)[0].values(), describe_world(first.config).get("colours", 3)
    with write_recording(Path(out), {"kind": "stimuli", "colours": colours}) as writer:
        folder = ImageFolder(Path(images))
        first.config.check_images(len(folder), f"{len(folder):,} images", picture.shape)
        rows = [row | {"vectors": np.zeros(vector.shape, np.float32)} for row in folder.rows(picture.shape, colours)]
        _write_rows(writer, rows, networks)
    return Path(out)


def write_stimuli(networks: dict[str, Network], config: World, out: Path, per_label: int, finder: Network) -> Path:
    if not config.in_tower:
        with write_recording(out, {"kind": "stimuli", **describe_world(config)}) as writer:
            _write_rows(writer, stimulus_rows(config, finder, STIMULUS_TOWERS, per_label), networks)
        return out
    world = World(image_size=config.image_size, tower=config.tower.changed(ALL_CONTENT))
    world.check_images(per_label * len(LABELS), f"{per_label * len(LABELS):,} frames")
    with write_recording(out, {"kind": "stimuli", **describe_world(world)}) as writer:
        changes, rows = Interventions(world), []
        for row, moment in _choose(world, per_label):
            rows.append(row)
            changes.offer(moment, row["vectors"], row["tower"])
        _write_rows(writer, sorted(rows, key=lambda row: row["tower"]), networks)
        for arrays in changes.measured(networks):
            writer.append(arrays)
    return out


def _write_rows(writer: RecordingWriter, rows: list[dict[str, Any]], networks: dict[str, Network]) -> None:
    mean_image = np.asarray(sum(row["images"] / 255 for row in rows)) / len(rows)
    for start in range(0, len(rows), BATCH):
        arrays = {name: np.array([row[name] for row in rows[start : start + BATCH]]) for name in rows[0]}
        arrays["mean_image_errors"] = _squared_errors(mean_image, arrays["images"])
        for name, network in networks.items():
            arrays |= {f"networks/{name}/{part}": each for part, each in _responses(network, arrays).items()}
        writer.append(arrays)
    shown = [rows[place] for place in np.linspace(0, len(rows) - 1, SHOWN).astype(int)]
    writer.append(
        _reconstructions(networks, {name: np.array([row[name] for row in shown]) for name in rows[0]}, writer.colours)
    )


def _choose(world: World, per_label: int) -> Iterator[tuple[dict[str, Any], Moment]]:
    """`per_label` frames for each label. A frame that shows several is chosen for the one that has fewest so far."""
    random, chosen, in_tower = np.random.default_rng(STIMULUS_TOWERS), dict.fromkeys(LABELS, 0), Counter[Any]()
    with progress("Finding stimuli", per_label * len(LABELS)) as show:
        for seen in wander(world, None, STIMULUS_TOWERS, WORLDS, HORIZON, random, CHANCE):
            records = seen.envs.records[seen.worlds]
            labels, plain = (frame_labels(seen.segmentation, *share) for share in ([], [PLAIN_SHARE]))
            targets = door_targets(records)
            for index, tower in enumerate(records["tower"].tolist()):
                wanted = [name for name in LABELS if chosen[name] < per_label and in_tower[tower, name] < PER_TOWER]
                if not (present := [name for name in wanted if labels[name][index] and plain[name][index]]):
                    continue
                label = min(present, key=chosen.__getitem__)
                chosen[label] += 1
                in_tower[tower, label] += 1
                row = {
                    "images": seen.images[index].copy(),
                    "vectors": seen.vectors[index],
                    "tower": tower,
                    "floor": records["floor"][index],
                    **{f"labels/{name}": values[index] for name, values in labels.items()},
                    **{f"targets/{name}": values[index] for name, values in targets.items()},
                }
                yield row, seen.envs.moment(seen.worlds[index])
            show(sum(chosen.values()), "")
            if min(chosen.values()) == per_label:
                return


def _observations(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {"image": arrays["images"], "vector": arrays["vectors"]}


def _squared_errors(painted: np.ndarray, images: np.ndarray) -> np.ndarray:
    return np.square(painted - images / np.float32(255)).mean((1, 2, 3), dtype=np.float32)


def _responses(network: Network, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    found = capture(network, _observations(arrays), (*LAYERS, "output"))
    output = found.pop("output")
    if isinstance(network, Classifier):
        answers = zip(network.labels, output.T, strict=True)
        found |= {f"predictions/{label}": answer for label, answer in answers if f"labels/{label}" in arrays}
    if isinstance(network, Autoencoder):
        found["errors"] = _squared_errors(output, arrays["images"])
    return found


def _reconstructions(
    networks: dict[str, Network], arrays: dict[str, np.ndarray], colours: int
) -> dict[str, np.ndarray]:
    painted = {
        f"plates/reconstructions/{name}": capture(network, _observations(arrays), ["output"])["output"]
        for name, network in networks.items()
        if isinstance(network, Autoencoder)
    }
    pictures = {name: (images.clip(0, 1) * 255).round().astype(np.uint8) for name, images in painted.items()}
    pictures = {"plates/reconstructions/original": arrays["images"], **pictures} if pictures else {}
    return {name: as_picture(images, colours) for name, images in pictures.items()}
