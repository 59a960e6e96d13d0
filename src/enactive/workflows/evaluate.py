"""`enactive evaluate`: how well a run's network does its own task, in towers or episodes that it has not seen."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from gymnasium.vector import AutoresetMode

from enactive.analysis.performance import performance
from enactive.data.sources import read_recording
from enactive.learning.agent import Agent
from enactive.learning.network import Network
from enactive.learning.player import Player
from enactive.tower.doors import open_doors, puzzles_here
from enactive.workflows.comparisons import task_scores
from enactive.workflows.own.play import scores
from enactive.workflows.presets import TOWERS, Device
from enactive.workflows.progress import progress
from enactive.workflows.runs import EVALUATION_TOWERS, Run, make_envs, unseen_towers
from enactive.workflows.stimuli import stimuli
from enactive.workflows.world import MOST_STEPS

MAX_TOWERS = 10_000
AT_ONCE = 100
PUZZLES = ["puzzles_met", "puzzles_solved"]


def check_towers(towers: int) -> None:
    if not 2 <= towers <= MAX_TOWERS:
        raise ValueError(f"towers is {towers}; it must be from 2 to {MAX_TOWERS:,}")


def evaluate(
    run: Path | str, towers: int = TOWERS, *, silence: Sequence[int] = (), device: Device = "auto"
) -> dict[str, pd.DataFrame]:
    """For a network that acts, `performance` and `episodes`; for the others, their scores on the stimulus set.

    The units `silence` of the visual code are held at zero in a further row, named `silenced`.
    """
    check_towers(towers)
    opened = Run(run, device)
    if isinstance(opened.network, Agent):
        silenced = {"silenced": opened.network.silenced(silence)} if len(silence) else {}
        return score(opened, {opened.name: opened.network, **silenced, **baselines(opened)}, towers)
    if len(silence):
        raise ValueError(f"{run} holds a {opened.learner}, which has no behaviour for silenced units to change")
    with TemporaryDirectory() as folder:
        source = read_recording(stimuli(run, Path(folder) / "stimuli.h5", device=device))
    return {
        name: rows.assign(network=opened.name)[["network", *rows]]
        for name, rows in task_scores(source.networks[0], source)
    }


def baselines(run: Run) -> dict[str, Network | None]:
    return {"untrained": run.untrained(), "random": None}


def score(run: Run, players: dict[str, Network | None], towers: int, **settings: Any) -> dict[str, pd.DataFrame]:
    """One episode for each player in each tower of the run's world, sampling actions as in training. None is random."""
    config, played = run.config, []
    numbers = list(islice(unseen_towers(config, EVALUATION_TOWERS), towers))
    for name, network in players.items():
        for start in range(0, towers, AT_ONCE):
            some = numbers[start : start + AT_ONCE]
            table = (
                _play(run, name, network, some, settings)
                if config.in_tower
                else scores(config, name, network, some, config.seed)
            )
            played.append(table.assign(network=name, seed=config.seed)[["network", "seed", *table]])
    episodes = pd.concat(played, ignore_index=True)
    means = performance(episodes.drop(columns=PUZZLES, errors="ignore"), config.score)
    if config.in_tower:
        means = means.assign(low=means["low"].clip(0)).join(episodes.groupby("network")[PUZZLES].sum(), on="network")
    return {"performance": means, "episodes": episodes}


def _play(run: Run, name: str, network: Network | None, towers: list[int], settings: dict[str, Any]) -> pd.DataFrame:
    count, keywords = len(towers), {"pixels": bool(network), "threads": 1, **settings}
    envs = make_envs(run.config, count, autoreset_mode=AutoresetMode.DISABLED, **keywords)
    observation, info = envs.reset(options={"tower_seed": towers})
    random, branches = np.random.default_rng([run.config.seed, towers[0]]), envs.single_action_space.nvec
    rewards, running = np.zeros(count), np.ones(count, bool)
    steps, doors, most_open = np.zeros((3, count), int)
    player = Player(network, count) if isinstance(network, Agent) else None
    puzzles: dict[str, set[tuple]] = {name: set() for name in PUZZLES}
    with progress("Evaluating", count) as show:
        while running.any() and steps.max() < MOST_STEPS:
            actions = random.integers(branches, size=(count, len(branches)))
            if player:
                seen = {part: values[running] for part, values in observation.items()}
                actions[running] = player.agent.sample(player.see(seen, running).logits, random)
            observation, reward, terminated, _, info = envs.step(actions)
            rewards += reward
            steps += running
            running = ~terminated
            # The most at once on each floor, so that a door that shuts again counts once.
            now = open_doors(envs.records)
            doors += np.maximum(now - most_open, 0)
            most_open = np.where(info["climbed"] & running, now, np.maximum(most_open, now))
            for found, worlds in zip(puzzles.values(), puzzles_here(envs.records), strict=True):
                rooms = envs.records["body"]["room"]
                found.update((world, info["current_floor"][world], rooms[world]) for world in np.flatnonzero(worlds))
            show(int(terminated.sum()), name)
    columns = {"floor": info["current_floor"], "doors": doors, "reward": rewards.round(6), "steps": steps}
    columns |= {name: np.bincount([each[0] for each in found], minlength=count) for name, found in puzzles.items()}
    return pd.DataFrame({"episode": towers, **columns})
