"""A recurrent core, for an agent that must remember what it can no longer see."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from enactive.learning.hardware import full_precision


class Past(NamedTuple):
    """What came before T steps of N worlds: the core's state [N, size], and [T, N] which frames begin an episode."""

    state: Tensor
    fresh: np.ndarray


class Memory(nn.Module):
    """An LSTM that forgets everything when an episode begins. Its state is its output and its cells, side by side."""

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(inputs, units)  # The core's cost grows with its inputs.
        self.core = nn.LSTM(units, units)

    def forward(self, inputs: Tensor, past: Past) -> tuple[Tensor, Tensor]:
        """From [T x N, inputs], step by step, to [T x N, units] and the state after the last step."""
        steps, state, outputs = self.narrow(inputs).float().unflatten(0, past.fresh.shape), past.state, []
        # Episodes are long, so most sequences pass through the core in one call.
        cuts = sorted({0, *np.flatnonzero(past.fresh.any(1)).tolist(), len(steps)})
        for start, stop in pairwise(cuts):
            if past.fresh[start].any():
                state = state * torch.as_tensor(~past.fresh[start, :, None], device=state.device)
            with full_precision(state.device):
                output, parts = self.core(steps[start:stop], [part.contiguous() for part in state[None].chunk(2, 2)])
            state = torch.cat(parts, 2)[0]
            outputs.append(output)
        return torch.cat(outputs).flatten(0, 1), state
