"""What a network makes of recorded frames."""

from collections.abc import Mapping

import numpy as np

from enactive.learning.agent import Agent

BATCH = 128


def capture(network: Agent, observations: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Its values and its named layers' float32 activations, under their names in a recording."""
    batches = [
        network.see({name: part[start : start + BATCH] for name, part in observations.items()})
        for start in range(0, len(observations["image"]), BATCH)
    ]
    fields = {"values": "values", "layers/visual": "visual", "layers/vector": "vector"}
    return {
        name: np.concatenate([getattr(each, field).cpu().numpy() for each in batches]) for name, field in fields.items()
    }
