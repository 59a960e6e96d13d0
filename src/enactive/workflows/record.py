"""`enactive record`: what a trained agent sees and does in new towers, and what its networks make of that."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from enactive.data.recording import RecordingWriter, write_recording
from enactive.learning.agent import Agent
from enactive.learning.capture import BATCH, capture
from enactive.learning.network import Network
from enactive.learning.player import Player
from enactive.tower.doors import door_targets
from enactive.tower.expert import Expert
from enactive.workflows.own import play
from enactive.workflows.own.labels import label_columns
from enactive.workflows.presets import FRAMES, PRESETS, ControlConfig, Device, RunConfig, departures
from enactive.workflows.progress import progress
from enactive.workflows.runs import RECORDING_TOWERS, Run, describe_world, networks_of, open_runs, unseen_towers

MIN_FRAMES, MAX_FRAMES = 100, 1_000_000
PREVIEW_FRAMES, PREVIEW_SIZE = 300, 256
HISTORY_FRAMES = 1000


def check_frames(frames: int) -> None:
    if not MIN_FRAMES <= frames <= MAX_FRAMES:
        raise ValueError(f"frames is {frames}; it must be from {MIN_FRAMES} to {MAX_FRAMES:,}")


def record(
    runs: Path | str | Sequence[Path | str], out: Path | str, frames: int = FRAMES, *, device: Device = "auto"
) -> Path:
    """Write a new HDF5 recording (docs/formats.md) and return its path.

    The first run acts, or else the tower's expert or a random policy. All the runs' networks see the frames.
    """
    check_frames(frames)
    named = open_runs(runs, device)
    (actor, opened), networks = next(iter(named.items())), networks_of(named)
    players = {name: Player(network, 1) for name, network in networks.items() if isinstance(network, Agent)}
    stride, kept, episode = -(-frames // HISTORY_FRAMES), [], -1
    with write_recording(Path(out), _about(actor, opened)) as writer, progress("Recording", frames) as show:
        for start, arrays in zip(
            range(0, frames, BATCH),
            _batches(opened.config, opened.network, frames, PREVIEW_FRAMES, writer),
            strict=True,
        ):
            seen = {"image": arrays["images"], "vector": arrays["vectors"]}
            seen["fresh"], episode = np.diff(arrays["episode"], prepend=episode) > 0, arrays["episode"][-1]
            for name, network in networks.items():
                found = capture(network, seen, player=players.get(name))
                arrays |= {f"networks/{name}/{part}": values for part, values in found.items()}
            writer.append(arrays)
            kept.append({name: part[-start % stride :: stride].copy() for name, part in seen.items()})
            show(start + len(seen["image"]), "")
        if opened.learner == "agent":
            _write_history(writer, opened, {name: np.concatenate([each[name] for each in kept]) for name in kept[0]})
    return Path(out)


def record_frames(config: RunConfig, agent: Network | None, out: Path, frames: int) -> None:
    """A recording with no activations, of an agent or else of the `stand_in`."""
    with write_recording(out, {"actor": "agent" if agent else config.stand_in, **describe_world(config)}) as writer:
        for arrays in _batches(config, agent, frames, 0, writer):
            writer.append(arrays)


def _batches(
    config: RunConfig | ControlConfig, agent: Network | None, frames: int, previews: int, writer: RecordingWriter
) -> Iterator[dict[str, np.ndarray]]:
    """Another environment's labels are not all known until the end, so they go straight to the `writer` then."""
    random = np.random.default_rng([config.seed, RECORDING_TOWERS])
    shown: list[frozenset[str]] = []
    moments = (
        _play(config, agent, frames, previews, random)
        if config.in_tower
        else play.moments(config, agent, RECORDING_TOWERS, frames, random)
    )
    while rows := list(islice(moments, BATCH)):
        shown += [row.pop("labels") for row in rows if "labels" in row]
        yield {name: np.array([row[name] for row in rows if name in row]) for name in rows[0]}
    writer.append({f"labels/{name}": column for name, column in label_columns(shown, config.labels_from).items()})


def _about(name: str, run: Run) -> dict[str, Any]:
    config, actor = run.config, name if isinstance(run.network, Agent) else run.config.stand_in
    about = {"actor": actor, "seed": config.seed, "steps": run.about["step"], **describe_world(config)}
    if not isinstance(config, RunConfig):
        return about
    matching = [name for name, preset in PRESETS.items() if departures(preset) == departures(config)]
    return about | {"preset": matching[0] if matching else "custom", "departures": departures(config)}


def _play(
    config: RunConfig | ControlConfig, agent: Network | None, frames: int, previews: int, random: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """A row for each frame: what was seen, the action chosen there, and what came of it."""
    expert = Expert()
    keywords = {"image_size": config.image_size, "video_size": PREVIEW_SIZE, "labels": True, **dict(config.tower)}
    env: Any = gymnasium.make(config.env, render_mode="rgb_array", **keywords)
    towers, episode, terminated = unseen_towers(config, RECORDING_TOWERS), -1, True
    for frame in range(frames):
        if terminated:
            (observation, info), episode = env.reset(options={"tower_seed": next(towers)}), episode + 1
            player = Player(agent, 1) if isinstance(agent, Agent) else None
        records = env.unwrapped.records
        if player:
            logits = player.see({name: part[None] for name, part in observation.items()}).logits
            (action,) = player.agent.sample(logits, random)
        else:
            (action,) = expert.act(records)
        row = {
            "images": observation["image"],
            "vectors": observation["vector"],
            "actions": action,
            "episode": episode,
            "tower": info["tower_seed"],
            "floor": info["current_floor"],
            "pose": info["pose"].astype(np.float32),
            **{f"labels/{name}": shown for name, shown in info["labels"].items()},
            **{f"targets/{name}": value for name, (value,) in door_targets(records).items()},
            **({"preview": env.render()} if frame < previews else {}),
        }
        observation, reward, terminated, _, info = env.step(action)
        cut = frame == frames - 1 and not terminated
        yield row | {
            "rewards": np.float32(reward),
            "terminated": terminated,
            "truncated": cut,
            "exits": info["climbed"],
        }


def _write_history(writer: RecordingWriter, run: Run, frames: dict[str, np.ndarray]) -> None:
    """The same frames, through the network as it was at each stage of training."""
    for path in run.snapshots():
        network, about = run.load(path)
        code = capture(network, frames, ["layers/visual"])["layers/visual"]
        stage = {name: about.get(name, np.nan) for name in ("step", "mean_floor", "mean_reward")} | {
            "layers/visual": code
        }
        writer.append({f"history/{name}": np.array([value]) for name, value in stage.items()})
