"""A training run in a folder: the loop, its log, and the checkpoints that let it go on exactly where it stopped."""

import math
import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from enactive.learning.config import METRICS as METRICS
from enactive.learning.config import WEIGHTS as WEIGHTS
from enactive.learning.config import Encoding
from enactive.learning.hardware import keep_freed_memory
from enactive.learning.network import Network
from enactive.learning.weights import read_tensors, write_tensors

CHECKPOINT, SNAPSHOTS = "checkpoint.safetensors", "snapshots"
CHECKPOINT_SECONDS = 20.0
MOMENTUM = 0.9
DIVERGED_LOSS = 1e8


class Trainer:
    """All that changes as a network learns. `others` are saved with it, and learn too unless they are frozen."""

    COUNTS: tuple[str, ...] = ("step", "seconds")  # The attributes that a checkpoint keeps as JSON.

    def __init__(self, network: Network, recipe: Encoding, device: torch.device, **others: nn.Module) -> None:
        self.network, self.modules = network, nn.ModuleDict({"network": network, **others}).to(device)
        learned, decay = [each for each in self.modules.parameters() if each.requires_grad], recipe.weight_decay
        self.optimiser: torch.optim.Optimizer = (
            torch.optim.AdamW(learned, weight_decay=decay, fused=True)
            if recipe.optimiser == "adam"
            else torch.optim.SGD(learned, momentum=MOMENTUM, weight_decay=decay * (1 - MOMENTUM))
        )
        self.random = np.random.default_rng(recipe.seed)
        self.step, self.seconds = 0, 0.0

    def finished(self) -> bool:
        raise NotImplementedError

    def snapshot_due(self) -> bool:
        raise NotImplementedError

    def learn(self) -> dict[str, float]:
        """Do one update, raise `step`, and return what to log. NaN stands for what is not known yet."""
        raise NotImplementedError

    def summary(self) -> dict[str, Any]:
        """What to store beside weights."""
        raise NotImplementedError

    def result(self) -> Network:
        return self.network

    def state(self) -> dict[str, Tensor]:
        """What else a checkpoint must hold, for `set_state`."""
        return {}

    def set_state(self, tensors: Mapping[str, Tensor]) -> None:
        pass

    def advance(self) -> dict[str, float]:
        """Learn once, and return the row of metrics."""
        start = time.perf_counter()
        row = self.learn()
        if not torch.stack([weights.detach().sum() for weights in self.modules.parameters()]).isfinite().all():
            self._diverged("a weight is not finite")
        self.seconds += time.perf_counter() - start
        return {"step": self.step, "seconds": self.seconds, **row}

    def check(self, losses: dict[str, float]) -> dict[str, float]:
        for name, value in losses.items():
            if not abs(value) < DIVERGED_LOSS:
                self._diverged(f"{name} is {value:.3g}")
        return losses

    def _diverged(self, cause: str) -> None:
        raise ValueError(f"training diverged at step {self.step:,}: {cause}. Try a lower learning rate in a new folder")

    def save_weights(self, network: Network, path: Path) -> None:
        write_tensors(path, network.state_dict(), {"step": self.step, **self.summary()})

    def save(self, path: Path, log_bytes: int) -> None:
        tensors = {f"modules/{name}": tensor for name, tensor in self.modules.state_dict().items()} | self.state()
        for index, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{index}/{name}": tensor for name, tensor in moments.items()}
        counts = {name: getattr(self, name) for name in self.COUNTS}
        write_tensors(
            path, tensors, {"counts": counts, "random": self.random.bit_generator.state, "log_bytes": log_bytes}
        )

    def restore(self, path: Path) -> int:
        """Returns how long the log was when this was saved."""
        tensors, about = read_tensors(path)

        def under(prefix: str) -> dict[str, Tensor]:
            return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}

        self.modules.load_state_dict(under("modules/"))
        groups = self.optimiser.state_dict()["param_groups"]
        moments = {index: under(f"optimiser/{index}/") for index in groups[0]["params"]}
        self.optimiser.load_state_dict({"state": moments, "param_groups": groups})
        self.set_state(tensors)
        self.random.bit_generator.state = about["random"]
        vars(self).update({name: about["counts"][name] for name in self.COUNTS})
        return about["log_bytes"]


def train(trainer: Trainer, folder: Path, watch: Callable[[dict[str, float]], None]) -> None:
    """Train to the end, from the folder's checkpoint if it has one. `watch` is shown each row of metrics."""
    keep_freed_memory()
    checkpoint = folder / CHECKPOINT
    log_bytes, saved_at = trainer.restore(checkpoint) if checkpoint.exists() else 0, time.monotonic()
    with (folder / METRICS).open("ab") as log:
        log.truncate(min(log_bytes, log.tell()))
        log.seek(0, os.SEEK_END)
        while not trainer.finished():
            if trainer.snapshot_due():
                trainer.save_weights(trainer.network, folder / SNAPSHOTS / f"{trainer.step:012d}.safetensors")
            row = trainer.advance()
            if log.tell() == 0:
                log.write(f"{','.join(row)}\n".encode())
            log.write(f"{','.join(_cell(value) for value in row.values())}\n".encode())
            log.flush()
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                os.fsync(log.fileno())
                trainer.save(checkpoint, log.tell())
                saved_at = time.monotonic()
            watch(row)
        os.fsync(log.fileno())
    trainer.save_weights(trainer.result(), folder / WEIGHTS)
    checkpoint.unlink(missing_ok=True)


def _cell(value: float) -> str:
    return str(value) if isinstance(value, int) else "" if math.isnan(value) else f"{value:.7g}"
