"""Fixtures that several test folders share."""

import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import enactive.learning  # noqa: F401 (it must set up threading before a test imports torch)
from enactive.data.recording import write_recording

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

ACTION_NAMES = {
    "move": ["none", "forward", "back"],
    "camera": ["none", "left", "right"],
    "jump": ["no", "yes"],
    "strafe": ["none", "right", "left"],
}
SITUATION_ACTIONS = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 2, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1], [2, 0, 0, 0]])
FLOOR_FRAMES, EPISODE_FLOORS = 30, 4


@pytest.fixture(scope="session")
def reference_data():
    """The folder of the authors' activations, which are not part of this project."""
    folder = os.environ.get("ENACTIVE_REFERENCE_DATA")
    if not folder:
        pytest.skip("ENACTIVE_REFERENCE_DATA is not set")
    return Path(folder) / "clay-2021"


def planted_arrays(frames, units):
    """A recording's arrays with known structure.

    The world is in one of six situations, for five frames at a time. Each has its own action and drives its own
    eighth of the agent's units; the last two units are dead. Two situations show a door.
    An episode has four floors of 30 frames and is lost on the fourth. The value climbs by 0.02 a frame on the first
    three, and is 0 on the fourth. The untrained network's code and value are noise.
    """
    random = np.random.default_rng(0)
    time = np.arange(frames)
    on_floor, floor = time % FLOOR_FRAMES, time // FLOOR_FRAMES % EPISODE_FLOORS
    situation = random.integers(6, size=frames)[time // 5]
    lost, last = floor == EPISODE_FLOORS - 1, on_floor == FLOOR_FRAMES - 1
    driven = np.arange(units) // (units // 8) == situation[:, None]
    visual = np.where(driven, 5.0, -0.2) + random.uniform(-0.1, 0.1, (frames, units))
    visual[:, -2:] = -0.25
    noise = random.normal(size=(frames, units))
    images = random.integers(40, size=(frames, 16, 16, 3)) + 40 * situation[:, None, None, None]
    arrays = {
        "images": images.astype(np.uint8),
        "vectors": np.zeros((frames, 8)),
        "actions": SITUATION_ACTIONS[situation],
        "rewards": 1.0 * (last & ~lost),
        "episode": time // (FLOOR_FRAMES * EPISODE_FLOORS),
        "terminated": last & lost,
        "truncated": np.zeros(frames, bool),
        "floor": floor,
        "exits": last & ~lost,
        "labels/level_door": situation == 5,
        "labels/green_door": situation == 1,
        "labels/puzzle": np.zeros(frames, bool),
        "networks/agent/values": np.where(lost, 0, 1 + 0.02 * on_floor),
        "networks/agent/layers/visual": visual,
        "networks/agent/layers/vector": noise[:, ::-1] - 1,
        "networks/untrained/values": random.normal(size=frames),
        "networks/untrained/layers/visual": noise,
        "networks/untrained/layers/vector": noise[::-1],
        "history/step": np.array([0, 1000, 2000]),
        "history/mean_floor": np.array([np.nan, 1.0, 3.0]),
        "history/layers/visual": np.stack([noise[:50], noise[:50] - 1, visual[:50]]),
    }
    return {name: array.astype(np.float32) if array.dtype == float else array for name, array in arrays.items()}


@pytest.fixture(scope="session")
def make_recording():
    """Write `planted_arrays` to a path. `change` edits the dict of arrays first, and keywords replace its `about`."""

    def make(path, frames=240, units=32, change=None, **about):
        arrays = planted_arrays(frames, units)
        if change:
            change(arrays)
        described = {
            "actor": "agent",
            "seed": 3,
            "steps": 2000,
            "preset": "quick",
            "action_names": ACTION_NAMES,
            "tower": {"image_size": 16},
            "departures": [{"setting": "image size", "paper": "168 px", "here": "16 px"}],
        }
        with write_recording(path, described | about) as writer:
            writer.append(arrays)
        return path

    return make


@pytest.fixture(scope="session")
def planted_study(make_recording, tmp_path_factory):
    """A study's folder, analysed and reported, around the planted recording. Copy it before changing it."""
    from enactive.workflows.analyze import write_analysis
    from enactive.workflows.report import report

    folder = tmp_path_factory.mktemp("planted")
    (folder / "tables").mkdir()
    tables = {
        "performance": "network,seed,episodes,mean_floor,low,high,max_floor,mean_doors,mean_reward,mean_steps\n"
        "agent,3,2,6.5,5.9,7.1,7,9,8,900\nuntrained,3,2,0.5,0.1,0.9,1,1,0.6,300\nrandom,3,2,0,0,0,0,1,0.1,300\n",
        "episodes": "network,seed,episode,floor,reward,steps\nagent,3,0,6,7,800\nagent,3,1,7,9,1000\n"
        "untrained,3,0,0,0,300\nuntrained,3,1,1,1.2,300\nrandom,3,0,0,0,300\nrandom,3,1,0,0.2,300\n",
        "learning": "network,step,mean_floor,mean_reward,entropy\nagent,1000,,,3.9\nagent,2000,3.0,3.5,2.0\n",
    }
    for name, content in tables.items():
        (folder / "tables" / f"{name}.csv").write_text(content, encoding="utf-8")
    write_analysis(make_recording(folder / "recording.h5", frames=480), folder)
    report(folder)
    return folder


@pytest.fixture(scope="session")
def small_study(tmp_path_factory):
    """A real study of every learner, too short for any to learn, and the keywords that made it."""
    from enactive.workflows.study import study

    keywords = {"image_size": 36, "envs": 8, "horizon": 16, "minibatch": 64, "steps": 512, "seed": 4, "device": "cpu"}
    keywords |= {"frames": 700, "towers": 3, "per_label": 24, "controls": {"frames": 600, "steps": 1024}}
    keywords["learners"] = ["autoencoder", "classifier", "clone", "curious"]
    return study(tmp_path_factory.mktemp("study"), **keywords).parent, keywords
