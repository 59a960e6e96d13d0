"""A finished analysis on disk: its tables, the pictures that its report shows, and the note that it is whole."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from PIL import Image

from enactive.data.files import check_version, read_settings, whole
from enactive.data.scenes import EXPLORER, Scene, write_scenes
from enactive.data.tables import ANALYSIS_TABLES, table_path, write_table

KIND = "results"
VERSION = 1  # Of the manifest, the tables and the pictures together.
MANIFEST, PICTURES, REPORT = f"{KIND}.json", "pictures.npz", "report.html"
MAP = "map.png"  # The city, in the folder of `enactive gaze`.
STILL_QUALITY, LOSSLESS = 92, 100  # WebP.


@dataclass(frozen=True)
class Pictures:
    """What the report's figures show of one recording, and of one stimulus set."""

    stills: dict[int, bytes]  # Example frames by number, as WebP.
    plates: dict[str, bytes] = field(default_factory=dict)  # By "plate/row": frames side by side, as WebP.


@dataclass(frozen=True)
class Exhibits:
    """All that a report shows beside its tables."""

    pictures: Pictures | None
    scenes: list[Scene]


def encode_picture(image: np.ndarray, quality: int) -> bytes:
    """An [H, W, 3] uint8 image as WebP."""
    stream = io.BytesIO()
    Image.fromarray(image).save(stream, "WEBP", quality=quality, lossless=quality == LOSSLESS)
    return stream.getvalue()


def decode_picture(encoded: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(encoded)).convert("RGB"))


def write_results(
    folder: Path, tables: Mapping[str, pd.DataFrame], exhibits: Exhibits | None, recordings: Mapping[str, Any]
) -> None:
    """Replace the folder's analysis. The manifest goes first and comes back last, so it vouches for the rest."""
    earlier = [folder / MANIFEST, folder / REPORT, folder / PICTURES, folder / EXPLORER]
    for path in earlier + [table_path(folder, name) for name in ANALYSIS_TABLES]:
        path.unlink(missing_ok=True)
    for name, table in tables.items():
        write_table(folder, name, table)
    if exhibits and exhibits.pictures:
        _write_pictures(folder / PICTURES, exhibits.pictures)
    if exhibits and exhibits.scenes:
        write_scenes(folder, exhibits.scenes)
    with whole(folder / MANIFEST) as draft:
        content = {"format": f"enactive-{KIND}", "version": VERSION, "settings": recordings}
        draft.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def is_analysed(folder: Path | str) -> bool:
    """Whether an analysis into `folder` has run to its end."""
    return (Path(folder) / MANIFEST).is_file()


def read_recordings(folder: Path) -> dict[str, dict[str, Any]]:
    """What each analysed recording says about itself, by file name; nothing if the folder has no finished analysis."""
    return read_settings(folder, KIND, VERSION) if is_analysed(folder) else {}


def read_pictures(folder: Path) -> Pictures | None:
    path = folder / PICTURES
    if not path.is_file():
        return None
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as stored:
            version = int(stored["version"])
            stills = {int(frame): stored[f"still{frame}"].tobytes() for frame in stored["still_frames"]}
            plates = {str(name): stored[f"plate{number}"].tobytes() for number, name in enumerate(stored["plates"])}
    except (ValueError, KeyError, EOFError, BadZipFile) as error:
        raise ValueError(f"{path} is damaged ({error}); delete it for a report without pictures") from None
    check_version(path, version, VERSION)
    return Pictures(stills, plates)


def _write_pictures(path: Path, pictures: Pictures) -> None:
    encoded = {f"still{frame}": picture for frame, picture in pictures.stills.items()}
    encoded |= {f"plate{number}": picture for number, picture in enumerate(pictures.plates.values())}
    arrays: dict[str, Any] = {
        "version": VERSION,
        "plates": list(pictures.plates),
        "still_frames": list(pictures.stills),
        **{name: np.frombuffer(picture, np.uint8) for name, picture in encoded.items()},
    }
    with whole(path) as draft:
        np.savez(draft, **arrays)
