"""A training run in a folder: the loop, its log, and the checkpoints that let it go on exactly where it stopped."""

import math
import os
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from gymnasium.vector import VectorEnv

from enactive.learning.agent import Agent
from enactive.learning.config import Recipe
from enactive.learning.experience import Collector
from enactive.learning.hardware import keep_freed_memory
from enactive.learning.ppo import update
from enactive.learning.weights import read_tensors, write_tensors

WEIGHTS, CHECKPOINT, METRICS, SNAPSHOTS = "weights.safetensors", "checkpoint.safetensors", "metrics.csv", "snapshots"
CHECKPOINT_SECONDS = 20.0
SNAPSHOT_COUNT = 16
RECENT_EPISODES = 100
DIVERGED_LOSS = 1e8


class Trainer:
    """All that changes as an agent learns. `envs` must have `get_state` and `set_state`."""

    def __init__(self, envs: VectorEnv, recipe: Recipe, device: torch.device, scores: dict[str, str]) -> None:
        self.recipe = recipe
        self.agent = Agent.for_spaces(envs.single_observation_space, envs.single_action_space, recipe).to(device)
        self.optimiser = torch.optim.Adam(self.agent.parameters(), fused=True)
        self.random = np.random.default_rng(recipe.seed)
        # Worlds take consecutive seeds, so runs with neighbouring seeds must start far apart to share none.
        self.collector = Collector(envs, int(self.random.integers(2**62)), scores)
        self.step, self.episodes, self.seconds = 0, 0, 0.0
        self.recent: list[dict[str, float]] = []

    def advance(self) -> dict[str, float]:
        """Collect and learn once, and return the row of metrics."""
        start = time.perf_counter()
        rollout = self.collector.collect(self.agent, self.recipe.horizon, self.random)
        losses = update(self.agent, self.optimiser, rollout, self.recipe, self.step, self.random)
        self.step += self.recipe.batch
        wild = [f"{name} is {value:.3g}" for name, value in losses.items() if not abs(value) < DIVERGED_LOSS]
        if wild or not all(weights.isfinite().all() for weights in self.agent.parameters()):
            cause = wild[0] if wild else "a weight is not finite"
            raise ValueError(
                f"training diverged at step {self.step:,}: {cause}. Try a lower learning rate in a new folder"
            )
        self.episodes += len(rollout.episodes)
        self.recent = (self.recent + rollout.episodes)[-RECENT_EPISODES:]
        self.seconds += time.perf_counter() - start
        return {"step": self.step, "seconds": self.seconds, "episodes": self.episodes, **self.means(), **losses}

    def means(self) -> dict[str, float]:
        """Over the latest episodes; NaN before the first has ended."""
        names = [*self.collector.scores, "reward"]
        return {f"mean_{name}": fmean([each[name] for each in self.recent] or [math.nan]) for name in names}

    def save_weights(self, path: Path) -> None:
        write_tensors(path, self.agent.state_dict(), {"step": self.step, **self.means()})

    def save(self, path: Path, log_bytes: int) -> None:
        envs: Any = self.collector.envs.unwrapped
        tensors = {f"agent/{name}": tensor for name, tensor in self.agent.state_dict().items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{index}/{name}": tensor for name, tensor in moments.items()}
        tensors["envs"] = torch.frombuffer(bytearray(envs.get_state()), dtype=torch.uint8)
        tensors["earned"] = torch.from_numpy(self.collector.earned)
        counts = {name: getattr(self, name) for name in ("step", "episodes", "seconds", "recent")}
        write_tensors(
            path, tensors, {"counts": counts, "random": self.random.bit_generator.state, "log_bytes": log_bytes}
        )

    def restore(self, path: Path) -> int:
        """Returns how long the log was when this was saved."""
        envs: Any = self.collector.envs.unwrapped
        tensors, about = read_tensors(path)

        def under(prefix: str) -> dict[str, torch.Tensor]:
            return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}

        self.agent.load_state_dict(under("agent/"))
        groups = self.optimiser.state_dict()["param_groups"]
        moments = {index: under(f"optimiser/{index}/") for index in groups[0]["params"]}
        self.optimiser.load_state_dict({"state": moments, "param_groups": groups})
        self.collector.observation = envs.set_state(tensors["envs"].numpy().tobytes())[0]
        self.collector.earned = tensors["earned"].numpy()
        self.random.bit_generator.state = about["random"]
        vars(self).update({name: about["counts"][name] for name in ("step", "episodes", "seconds", "recent")})
        return about["log_bytes"]


def train(trainer: Trainer, folder: Path, watch: Callable[[dict[str, float]], None]) -> None:
    """Train to the end, from the folder's checkpoint if it has one. `watch` is shown each row of metrics."""
    keep_freed_memory()
    recipe, checkpoint = trainer.recipe, folder / CHECKPOINT
    # Closer together early on, when the code changes fastest.
    snapshots = {
        round(recipe.updates * (index / SNAPSHOT_COUNT) ** 1.5) * recipe.batch for index in range(SNAPSHOT_COUNT)
    }
    log_bytes, saved_at = trainer.restore(checkpoint) if checkpoint.exists() else 0, time.monotonic()
    with (folder / METRICS).open("ab") as log:
        log.truncate(min(log_bytes, log.tell()))
        log.seek(0, os.SEEK_END)
        while trainer.step < recipe.steps:
            if trainer.step in snapshots:
                trainer.save_weights(folder / SNAPSHOTS / f"{trainer.step:012d}.safetensors")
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
    trainer.save_weights(folder / WEIGHTS)
    checkpoint.unlink(missing_ok=True)


def _cell(value: float) -> str:
    return str(value) if isinstance(value, int) else "" if math.isnan(value) else f"{value:.7g}"
