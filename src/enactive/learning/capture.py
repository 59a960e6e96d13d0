"""What a network makes of recorded frames."""

from collections.abc import Collection, Mapping

import numpy as np
import torch

from enactive.learning.network import Network

BATCH = 128
RECORDED = ("values", "layers/visual", "layers/vector")


@torch.no_grad()
def capture(
    network: Network, observations: Mapping[str, np.ndarray], names: Collection[str] = RECORDED
) -> dict[str, np.ndarray]:
    """Those of `names` that the network has, in float32: `output`, `values`, and `layers/` with a layer's name."""
    batches = []
    for start in range(0, len(observations["image"]), BATCH):
        images, vectors = (
            torch.as_tensor(observations[part][start : start + BATCH], device=network.device)
            for part in ("image", "vector")
        )
        layers = network.visual.layers(images)
        found = {f"layers/{name}": code for name, code in layers.items()}
        found |= network.respond(layers["visual"], images, vectors)
        batches.append({name: part.cpu().numpy() for name, part in found.items() if name in names})
    return {name: np.concatenate([each[name] for each in batches]) for name in batches[0]}
