"""The stored scenes as the JSON that templates/explorer/data.js unpacks."""

import base64
import zlib
from typing import Any

import numpy as np

from enactive.data.scenes import LEVELS, read_scenes
from enactive.report.evidence import Evidence, Missing


def explorer(evidence: Evidence) -> list[dict[str, Any]]:
    scenes = [_packed(scene.model_dump()) | {"levels": LEVELS} for scene in read_scenes(evidence.folder)]
    for scene in scenes:
        for code in scene["codes"]:
            try:
                code["health"] = evidence.health(code["name"])
            except Missing:
                code["health"] = ""
    return scenes


def _packed(part: Any) -> Any:
    if isinstance(part, dict):
        return {name: _packed(each) for name, each in part.items()}
    if isinstance(part, list):
        return [_packed(each) for each in part]
    if isinstance(part, np.ndarray):
        content = zlib.compress(part.astype(part.dtype.newbyteorder("<")).tobytes())
        return {"type": part.dtype.name, "shape": part.shape, "deflated": base64.b64encode(content).decode()}
    return part
