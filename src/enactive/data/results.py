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
from enactive.data.tables import ANALYSIS_TABLES, table_path, write_table

KIND = "results"
VERSION = 1  # Of the manifest, the tables and the pictures together.
MANIFEST, PICTURES, REPORT = f"{KIND}.json", "pictures.npz", "report.html"
MAP = "map.png"  # The city, in the folder of `enactive gaze`.
CLIP_QUALITY, STILL_QUALITY, LOSSLESS = 55, 92, 100  # WebP. The clip is most of a report's size.


@dataclass(frozen=True)
class Pictures:
    """What the report shows of one recording, and of one stimulus set."""

    clip: list[bytes]  # The first P frames, as WebP.
    clip_codes: dict[str, np.ndarray]  # [P, D] for each network.
    stills: dict[int, bytes]  # Example frames by number, as WebP.
    plates: dict[str, bytes] = field(default_factory=dict)  # By "plate/row": frames side by side, as WebP.


def encode_picture(image: np.ndarray, quality: int) -> bytes:
    """An [H, W, 3] uint8 image as WebP."""
    stream = io.BytesIO()
    Image.fromarray(image).save(stream, "WEBP", quality=quality, lossless=quality == LOSSLESS)
    return stream.getvalue()


def decode_picture(encoded: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(encoded)).convert("RGB"))


def write_results(
    folder: Path, tables: Mapping[str, pd.DataFrame], pictures: Pictures | None, recordings: Mapping[str, Any]
) -> None:
    """Replace the folder's analysis. The manifest goes first and comes back last, so it vouches for the rest."""
    earlier = [folder / MANIFEST, folder / REPORT, folder / PICTURES]
    for path in earlier + [table_path(folder, name) for name in ANALYSIS_TABLES]:
        path.unlink(missing_ok=True)
    for name, table in tables.items():
        write_table(folder, name, table)
    if pictures is not None:
        _write_pictures(folder / PICTURES, pictures)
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
            codes = {str(name): stored[f"code{number}"] for number, name in enumerate(stored["networks"])}
            clip = [stored[f"clip{frame}"].tobytes() for frame in range(stored["clip_frames"])]
            stills = {int(frame): stored[f"still{frame}"].tobytes() for frame in stored["still_frames"]}
            plates = {str(name): stored[f"plate{number}"].tobytes() for number, name in enumerate(stored["plates"])}
    except (ValueError, KeyError, EOFError, BadZipFile) as error:
        raise ValueError(f"{path} is damaged ({error}); delete it for a report without pictures") from None
    check_version(path, version, VERSION)
    return Pictures(clip, codes, stills, plates)


def _write_pictures(path: Path, pictures: Pictures) -> None:
    encoded = {f"clip{frame}": picture for frame, picture in enumerate(pictures.clip)}
    encoded |= {f"still{frame}": picture for frame, picture in pictures.stills.items()}
    encoded |= {f"plate{number}": picture for number, picture in enumerate(pictures.plates.values())}
    arrays: dict[str, Any] = {
        "version": VERSION,
        "networks": list(pictures.clip_codes),
        "clip_frames": len(pictures.clip),
        "plates": list(pictures.plates),
        "still_frames": list(pictures.stills),
        **{f"code{number}": code for number, code in enumerate(pictures.clip_codes.values())},
        **{name: np.frombuffer(picture, np.uint8) for name, picture in encoded.items()},
    }
    with whole(path) as draft:
        np.savez(draft, **arrays)
