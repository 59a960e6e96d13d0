"""The activations of any PyTorch module, on the frames of a recording, a stimulus set or a folder of images."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from enactive.data.activations import real_numbers, shape_problem
from enactive.data.images import ImageFolder
from enactive.data.recording import Recording, write_recording
from enactive.data.sources import MOST_NETWORKS, PIXELS, UNTRAINED
from enactive.learning.taps import Pool, Prepare, tapped
from enactive.workflows.progress import progress

MOST_SIDE = 2048


def extract(
    module: Any,
    layers: str | Sequence[str],
    frames: Path | str,
    out: Path | str,
    *,
    name: str | None = None,
    pool: Pool | Mapping[str, Pool] = "mean",
    prepare: Prepare | None = None,
    batch_size: int = 64,
    image_size: int = 224,
) -> Path:
    """Write `out`, a copy of `frames` with the module's `layers` added as the network `name`, and return its path.

    The last layer is the one that analyses take as its code. `image_size` is for a folder of images.
    docs/own-networks.md explains `pool` and `prepare`.
    """
    layers, name, path = (
        [layers] if isinstance(layers, str) else list(layers),
        name or type(module).__name__,
        Path(frames),
    )
    if batch_size < 1 or not 1 <= image_size <= MOST_SIDE:
        raise ValueError(f"batch_size must be at least 1, and image_size from 1 to {MOST_SIDE:,}")
    with ExitStack() as stack:
        activations = stack.enter_context(tapped(module, layers, pool, prepare))
        source = ImageFolder(path) if path.is_dir() else stack.enter_context(Recording(path))
        _check_name(name, source.names("networks") if isinstance(source, Recording) else [])
        about: dict[str, Any] = (
            source.about if isinstance(source, Recording) else {"kind": "stimuli", "files": source.files}
        )
        codes = about.get("codes", {}) | {name: layers[-1]}
        writer = stack.enter_context(write_recording(Path(out), about | {"codes": codes}))
        show, done = stack.enter_context(progress(f"Running {name}", len(source))), 0
        if isinstance(source, Recording):
            writer.copy(source)
        for arrays in _batches(source, batch_size, image_size):
            found = activations({part: arrays[f"{part}s"] for part in ("image", "vector") if f"{part}s" in arrays})
            if problem := shape_problem((len(source), found[layers[-1]].shape[1])):
                raise ValueError(f"the layer {layers[-1]!r}, which comes last and so would be analysed, {problem}")
            for layer, code in found.items():
                place = f"the layer {layer!r}, in the batch that begins at frame {done},"
                writer.append({f"networks/{name}/layers/{layer}": real_numbers(code, place, axes=("frame", "unit"))})
            writer.append({} if isinstance(source, Recording) else arrays)
            show(done := done + len(arrays["images"]), "")
    return Path(out)


def _check_name(name: str, taken: list[str]) -> None:
    if not re.fullmatch(r"[^/.][^/]{0,99}", name) or not name.isprintable():
        raise ValueError(f"{name!r} cannot name a network; use up to 100 characters, with no slash")
    if name in (*taken, UNTRAINED, PIXELS):
        raise ValueError(f"the name {name!r} is taken; give another as name=")
    if len(taken) >= MOST_NETWORKS:
        raise ValueError(f"the frames already have {len(taken)} networks, which is the most that one analysis takes")


def _batches(source: Recording | ImageFolder, size: int, side: int) -> Iterator[dict[str, np.ndarray]]:
    if isinstance(source, Recording):
        parts = ["images", *["vectors"] * ("vectors" in source)]
        for start in range(0, len(source), size):
            yield {part: source[part][start : start + size] for part in parts}
        return
    rows = source.rows((side, side, 3), 3)
    while some := list(islice(rows, size)):
        yield {part: np.array([row[part] for row in some]) for part in some[0]}
