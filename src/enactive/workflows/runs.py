"""A finished run, opened again: its configuration, its networks and the world that it was trained in."""

from itertools import count
from pathlib import Path
from typing import Any

import gymnasium

from enactive.data.files import read_settings
from enactive.learning.agent import Agent
from enactive.learning.hardware import choose_device
from enactive.learning.training import SNAPSHOTS, WEIGHTS
from enactive.learning.weights import load_weights
from enactive.tower.interface import Interface
from enactive.workflows.presets import Device, RunConfig, configure

KIND, VERSION = "run", 1


def make_envs(config: RunConfig, worlds: int, **keywords: Any) -> Any:
    return gymnasium.make_vec(config.env, worlds, image_size=config.image_size, **dict(config.tower), **keywords)


class Run:
    def __init__(self, folder: Path | str, device: Device = "auto") -> None:
        self.folder, self.device = Path(folder), choose_device(device)
        self.config = configure("paper", read_settings(self.folder, KIND, VERSION))
        if not (self.folder / WEIGHTS).exists():
            raise ValueError(f"{self.folder} has not finished training; run its training command again to resume")

    @property
    def steps(self) -> int:
        return self.config.updates * self.config.batch

    def agent(self) -> Agent:
        return self.load(self.folder / WEIGHTS)[0]

    def untrained(self) -> Agent:
        """The first weights. It scales the vector as the trained agent does, so that only the weights differ."""
        network = self.load(self.snapshots()[0])[0]
        network.normaliser = self.agent().normaliser
        return network

    def snapshots(self) -> list[Path]:
        """Weights from step 0 to the end, in order."""
        first = self.folder / SNAPSHOTS / f"{0:012d}.safetensors"
        return [*sorted({first, *first.parent.glob("[0-9]*.safetensors")}), self.folder / WEIGHTS]

    def load(self, path: Path) -> tuple[Agent, dict[str, Any]]:
        interface = Interface(image_size=self.config.image_size)
        network = Agent.for_spaces(interface.observation_space(), interface.action_space(), self.config)
        about = load_weights(network, path)
        return network.to(self.device), about

    def unseen_towers(self, first: int) -> Any:
        """Numbered towers from `first` on. Training draws none of them, unless it was fixed to one."""
        return (tower for tower in count(first) if tower != self.config.tower.tower_seed)
