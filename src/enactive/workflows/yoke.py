"""Training a learner on a finished agent's experience, which is drawn again from that agent's trail."""

from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from enactive.data.files import claim
from enactive.learning.acting import world_seed
from enactive.learning.hardware import choose_device, using_threads
from enactive.learning.trail import TRAIL, Replay
from enactive.learning.training import WEIGHTS, Trainer, train
from enactive.learning.yoked import YokedAgentTrainer, YokedControlTrainer
from enactive.tower.labels import LABELS
from enactive.workflows.presets import RUN_KIND, RUN_VERSION, Device, agent_config, yoked_config
from enactive.workflows.progress import progress
from enactive.workflows.runs import Run, build_network, spaces_of, training_envs


def train_yoked(
    out: Path | str,
    actor: Path | str,
    learner: str = "agent",
    *,
    device: Device = "auto",
    threads: int | None = None,
    **changes: Any,
) -> Path:
    """As `train_agent`, for an agent, autoencoder or classifier. `changes`, such as `yoke`, replace the actor's."""
    config, folder = yoked_config(learner, agent_config(Path(actor)), changes), Path(out)
    settings = {"learner": learner, "collector": Run(actor, "cpu").fingerprint, **config.model_dump(mode="json")}
    replay = Replay(Path(actor) / TRAIL, config, len(spaces_of(config)[1].nvec), config.yoke == "shuffled")
    worlds, seed = config.envs * len(replay.starts(0)), world_seed(np.random.default_rng(config.seed))
    with (
        using_threads(threads) as cores,
        closing(training_envs(config, worlds, cores, labels=learner == "classifier")) as envs,
    ):

        def rewind(starts: list[int]) -> tuple[Any, dict[str, Any]]:
            if not config.in_tower:
                seen, _ = envs.reset(seed=seed)
                for actions in replay.steps["actions"][: starts[0]]:
                    seen, *_ = envs.step(actions)
                return seen, {}
            blind, done = training_envs(config, config.envs, cores, pixels=False), 0
            blind.reset(seed=seed)
            envs.reset()
            for copy, start in zip(envs.records.reshape(len(starts), -1), starts, strict=True):
                for actions in replay.steps["actions"][done:start]:
                    blind.step(actions)
                copy[:], done = blind.records, start
            return envs.observe()

        chosen, labels = choose_device(device), LABELS if learner == "classifier" else ()
        trainer: Trainer = (
            YokedAgentTrainer(envs, config, chosen, replay, rewind)
            if learner == "agent"
            else YokedControlTrainer(
                build_network(learner, config, labels), envs, config, chosen, replay, rewind, labels
            )
        )
        with claim(folder, RUN_KIND, RUN_VERSION, settings):
            if not (folder / WEIGHTS).exists():
                with progress("Training", config.steps) as show:
                    train(trainer, folder, lambda row: show(int(row["step"]), ""))
    return folder
