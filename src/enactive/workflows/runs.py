"""A finished run, opened again: its configuration, its networks and the world that it was trained in."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.vector import AutoresetMode

from enactive.data.sources import MOST_NETWORKS, PIXELS, UNTRAINED
from enactive.learning.agent import Agent
from enactive.learning.controls import Autoencoder, Classifier
from enactive.learning.hardware import choose_device
from enactive.learning.network import Network
from enactive.learning.training import SNAPSHOTS, WEIGHTS
from enactive.learning.weights import load_weights, read_tensors
from enactive.tower.interface import Interface
from enactive.tower.rules import ACTIONS
from enactive.workflows.own.env import OwnEnvs, sample_env
from enactive.workflows.presets import ControlConfig, Device, RunConfig, YokedConfig, read_config
from enactive.workflows.world import World

AGENT_NAMES = {"reward": "agent", "curiosity": "curious", "both": "agent_and_curious"}
# Numbered towers, or seeds of episodes, which no agent trains in. Each use has its own, so that none meets another's.
EVALUATION_TOWERS, RECORDING_TOWERS, STIMULUS_TOWERS, CONTROL_TOWERS = 1001, 20_001, 30_001, 40_001


def make_envs(config: World, worlds: int, **keywords: Any) -> Any:
    return gymnasium.make_vec(config.env, worlds, **{"image_size": config.image_size, **dict(config.tower), **keywords})


def unseen_towers(config: World, first: int) -> Iterator[int]:
    """Numbered towers from `first` on. An agent's training draws none of them, unless it was fixed to one."""
    return (tower for tower in count(first) if tower != config.tower.tower_seed)


def training_envs(config: RunConfig, worlds: int, threads: int | None, **keywords: Any) -> Any:
    """`threads` and `keywords` are the tower's."""
    if config.in_tower:
        return make_envs(config, worlds, autoreset_mode=AutoresetMode.SAME_STEP, threads=threads, **keywords)
    config.check_images(config.batch, "envs x horizon images", sample_env(config).observations.shape)
    return OwnEnvs(config, worlds, config.discount)


def check_world(config: RunConfig | ControlConfig) -> None:
    """Try the world and the encoder, so that a bad one claims no folder."""
    if config.in_tower:
        make_envs(config, 1, pixels=False).reset()
    build_network("agent", config)


def spaces_of(config: World) -> tuple[Any, Any]:
    """Of observations and of actions, as the learners see them."""
    if config.in_tower:
        interface = Interface(image_size=config.image_size)
        return interface.observation_space(), interface.action_space()
    env = sample_env(config)
    return env.observations.space, env.actions.space


def describe_world(config: World) -> dict[str, Any]:
    """What a recording says of it."""
    if config.in_tower:
        settings = {"env": config.env, "image_size": config.image_size, **config.tower.model_dump(mode="json")}
        return {"action_names": ACTIONS, "tower": settings}
    env, settings = sample_env(config), config.world.model_dump(mode="json", exclude={"tower"})
    seen = {"colours": env.observations.colours, "unused": env.observations.unused}
    return {"action_names": env.actions.names, **settings, **seen}


def build_network(learner: str, config: RunConfig | ControlConfig, labels: Sequence[str] = ()) -> Network:
    observations, actions = spaces_of(config)
    if learner == "autoencoder":
        return Autoencoder(observations["image"].shape, config)
    if learner == "classifier":
        return Classifier(observations["image"].shape, labels, config)
    return Agent.for_spaces(observations, actions, config)


class Run:
    def __init__(self, folder: Path | str, device: Device = "auto") -> None:
        self.folder, self.device = Path(folder), choose_device(device)
        self.learner, self.config = read_config(self.folder)
        if not (self.folder / WEIGHTS).exists():
            raise ValueError(f"{self.folder} has not finished training; run its training command again to resume")
        self.network, self.about = self.load(self.folder / WEIGHTS)

    @property
    def name(self) -> str:
        """What tables call its network."""
        if isinstance(self.config, YokedConfig):
            return self.config.yoke if self.learner == "agent" else f"{self.learner}_{self.config.yoke}"
        return AGENT_NAMES[self.config.motive] if isinstance(self.config, RunConfig) else self.learner

    @property
    def fingerprint(self) -> str:
        """Of its weights, so that a run that depends on it can be moved, and is still refused once it is another."""
        return hashlib.sha256((self.folder / WEIGHTS).read_bytes()).hexdigest()[:16]

    def untrained(self) -> Network:
        """The first weights. An agent's scales the vector as the trained one does, so that only the weights differ."""
        network = self.load(self.snapshots()[0])[0]
        if isinstance(self.network, Agent):
            network.normaliser = self.network.normaliser
        return network

    def snapshots(self) -> list[Path]:
        """Weights from step 0 to the end, in order."""
        first = self.folder / SNAPSHOTS / f"{0:012d}.safetensors"
        return [*sorted({first, *first.parent.glob("[0-9]*.safetensors")}), self.folder / WEIGHTS]

    def load(self, path: Path) -> tuple[Network, dict[str, Any]]:
        tensors, about = read_tensors(path)
        network = build_network(self.learner, self.config, about.get("labels", ()))
        load_weights(network, tensors, path)
        return network.to(self.device), about


def open_runs(folders: Path | str | Sequence[Path | str], device: Device) -> dict[str, Run]:
    """Runs that are to see the same frames, by name. Those that would share a name take their folders'."""
    paths = [folders] if isinstance(folders, str | Path) else folders
    if not 0 < len(paths) < MOST_NETWORKS:
        raise ValueError(f"give 1 to {MOST_NETWORKS - 1} runs, not {len(paths)}")
    runs = [Run(path, device) for path in paths]
    named: dict[str, Run] = {}
    for run in runs:
        if (size := run.config.image_size) != (first := runs[0].config.image_size):
            raise ValueError(
                f"{runs[0].folder} sees {first} px and {run.folder} {size} px, so they can share no frames"
            )
        if spaces_of(run.config) != spaces_of(runs[0].config):
            raise ValueError(
                f"{runs[0].folder} and {run.folder} differ in what they see or do, so they can share no frames"
            )
        name = run.name if [each.name for each in runs].count(run.name) == 1 else run.folder.resolve().name
        if name in (*named, UNTRAINED, PIXELS):
            raise ValueError(f"{run.folder} would be named {name!r}, which is taken; rename it, or give it only once")
        named[name] = run
    return named


def networks_of(runs: dict[str, Run]) -> dict[str, Network]:
    """Each run's network, and the first one's before training."""
    return {name: run.network for name, run in runs.items()} | {UNTRAINED: next(iter(runs.values())).untrained()}
