"""What a network makes of recorded frames."""

from collections.abc import Collection, Mapping

import numpy as np
import torch

from enactive.learning.network import Network
from enactive.learning.player import Player

BATCH = 128
RECORDED = ("values", "layers/visual", "layers/vector", "layers/memory")


@torch.no_grad()
def capture(
    network: Network,
    observations: Mapping[str, np.ndarray],
    names: Collection[str] = RECORDED,
    player: Player | None = None,
) -> dict[str, np.ndarray]:
    """Those of `names` that the network has, in float32: `output`, `values`, and `layers/` with a layer's name.

    An agent's `player` takes the frames as the next of one world, where `observations["fresh"]` begins an episode.
    """
    batches = []
    for start in range(0, len(observations["image"]), BATCH):
        images, vectors = (
            torch.as_tensor(observations[part][start : start + BATCH], device=network.device)
            for part in ("image", "vector")
        )
        layers = network.visual.layers(images)
        found = {f"layers/{name}": code for name, code in layers.items()}
        if player:
            found |= player.follow(layers["visual"], images, vectors, observations["fresh"][start : start + BATCH])
        elif not found.keys() >= set(names):
            found |= network.respond(layers["visual"], images, vectors)
        batches.append({name: part.cpu().numpy() for name, part in found.items() if name in names})
    return {name: np.concatenate([each[name] for each in batches]) for name in batches[0]}
