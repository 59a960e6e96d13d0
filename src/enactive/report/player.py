"""What the report's animation and its gallery of clusters show of the first recording."""

import base64
from typing import Any

import numpy as np

from enactive.report.evidence import Evidence

BRIGHTEST = 0.99  # The quantile of a network's positive activations that is drawn at full colour.
LEVELS = 255


def data_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def player(evidence: Evidence) -> dict[str, Any]:
    """The data that templates/player.js animates."""
    pictures, source = evidence.pictures(), evidence.first_recording()
    count = len(pictures.clip)
    frames = evidence.rows("frames", source=source).iloc[:count]
    values = evidence.maybe("values", network=evidence.network("actor", source)).iloc[:count]
    networks = [
        {
            "name": name,
            "units": code.shape[1],
            "health": evidence.health(name),
            "shades": base64.b64encode(_shades(code).tobytes()).decode(),
        }
        for name, code in pictures.clip_codes.items()
    ]
    return {
        "pictures": [data_url(picture, "image/webp") for picture in pictures.clip],
        "floor": frames["floor"].to_list(),
        "action": frames["combination"].to_list(),
        "exit": frames["exit"].astype(int).to_list(),
        "value": values["value"].to_list(),
        "networks": networks,
    }


def _shades(code: np.ndarray) -> np.ndarray:
    """[P, D] uint8: 0 for an inactive unit, else 1 to 255 by the square root of its activation."""
    active = code > 0
    full = np.quantile(code[active], BRIGHTEST) if active.any() else 1.0
    return np.maximum(np.sqrt(code.clip(0, full) / full) * LEVELS, active).astype(np.uint8)


def gallery(evidence: Evidence) -> dict[str, dict[int, list[tuple[int, str]]]]:
    """For each network and cluster, the number and picture of its most typical frames."""
    pictures = evidence.pictures()
    return {
        name: {
            cluster: [(frame, data_url(pictures.stills[frame], "image/webp")) for frame in own["frame"]]
            for cluster, own in evidence.by("cluster", "cluster_examples", network=name).items()
        }
        for name in pictures.clip_codes
    }
