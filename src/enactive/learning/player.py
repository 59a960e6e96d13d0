"""An agent at play in some worlds, with what it remembers of each."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from enactive.learning.agent import Agent, Outputs
from enactive.learning.memory import Past

Worlds = slice | np.ndarray | list[int]
EVERY = slice(None)


class Player:
    """It must be shown each world's frames in order, and be told to `forget` when an episode ends."""

    def __init__(self, agent: Agent, worlds: int) -> None:
        self.agent, self.state = agent, torch.zeros((worlds, agent.state_size), device=agent.device)

    @torch.no_grad()
    def consider(self, observation: Mapping[str, np.ndarray | Tensor], worlds: Worlds = EVERY) -> Outputs:
        """The outputs for the next frame of each of these worlds, of which it keeps nothing."""
        images, vectors = (torch.as_tensor(observation[name], device=self.state.device) for name in ("image", "vector"))
        return self.agent(images, vectors, Past(self.state[worlds], np.zeros((1, len(images)), bool)))

    def see(self, observation: Mapping[str, np.ndarray | Tensor], worlds: Worlds = EVERY) -> Outputs:
        """The same, and it remembers."""
        outputs = self.consider(observation, worlds)
        self.state[worlds] = outputs.state
        return outputs

    def forget(self, worlds: Worlds = EVERY) -> None:
        self.state[worlds] = 0

    def follow(self, code: Tensor, images: Tensor, vectors: Tensor, fresh: np.ndarray) -> dict[str, Tensor]:
        """As `Agent.respond`, for the next frames of its one world. `fresh` marks those that begin an episode."""
        outputs = self.agent.decide(code, images, vectors, Past(self.state, fresh[:, None]))
        self.state = outputs.state
        return self.agent.named(outputs)
