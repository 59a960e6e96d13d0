"""`enactive evaluate`: a trained agent, its untrained network and a random policy, in towers that none has seen."""

from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from gymnasium.vector import AutoresetMode

from enactive.analysis.performance import performance
from enactive.learning.agent import Agent
from enactive.workflows.presets import TOWERS, Device
from enactive.workflows.progress import progress
from enactive.workflows.runs import Run, make_envs

FIRST_TOWER = 1001
MAX_TOWERS = 10_000
AT_ONCE = 100
MAX_STEPS = 30_000  # Reached only with the clock off.


def check_towers(towers: int) -> None:
    if not 2 <= towers <= MAX_TOWERS:
        raise ValueError(f"towers is {towers}; it must be from 2 to {MAX_TOWERS:,}")


def evaluate(run: Path | str, towers: int = TOWERS, *, device: Device = "auto") -> dict[str, pd.DataFrame]:
    """Play one episode in each tower, sampling actions as in training. Returns `performance` and `episodes`."""
    check_towers(towers)
    opened = Run(run, device)
    numbers = list(islice(opened.unseen_towers(FIRST_TOWER), towers))
    networks = {"agent": opened.agent(), "untrained": opened.untrained(), "random": None}
    played = []
    for name, network in networks.items():
        for start in range(0, towers, AT_ONCE):
            table = _play(opened, name, network, numbers[start : start + AT_ONCE])
            played.append(table.assign(network=name, seed=opened.config.seed)[["network", "seed", *table]])
    episodes = pd.concat(played, ignore_index=True)
    return {"performance": performance(episodes), "episodes": episodes}


def _play(run: Run, name: str, network: Agent | None, towers: list[int]) -> pd.DataFrame:
    envs = make_envs(run.config, len(towers), autoreset_mode=AutoresetMode.DISABLED, pixels=bool(network), threads=1)
    observation, info = envs.reset(options={"tower_seed": towers})
    random, branches = np.random.default_rng([run.config.seed, towers[0]]), envs.single_action_space.nvec
    rewards, steps, running = np.zeros(len(towers)), np.zeros(len(towers), int), np.ones(len(towers), bool)
    with progress("Evaluating", len(towers)) as show:
        while running.any() and steps.max() < MAX_STEPS:
            actions = random.integers(branches, size=(len(towers), len(branches)))
            if network:
                seen = {part: values[running] for part, values in observation.items()}
                actions[running] = network.sample(network.see(seen).logits, random)
            observation, reward, terminated, _, info = envs.step(actions)
            rewards += reward
            steps += running
            running = ~terminated
            show(int(terminated.sum()), name)
    return pd.DataFrame({"tower": towers, "floor": info["current_floor"], "reward": rewards.round(6), "steps": steps})
