"""The native batch is held to Gymnasium's own vector environments around single towers."""

import multiprocessing
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

TOWER = "enactive/Tower-v0"
# Random play soon dies up here, and the step limit cuts what survives.
KEYWORDS = {"image_size": 36, "starting_floor": 70, "max_episode_steps": 40}


def played(envs, steps=90):
    actions = np.random.default_rng(0).integers([3, 3, 2, 3], size=(steps, envs.num_envs, 4))
    return [envs.step(batch) for batch in actions]


def assert_same(ours, theirs):
    """Gymnasium's may hold more, since a single tower's info has two empty entries."""
    if isinstance(ours, dict):
        for name in ours:
            assert_same(ours[name], theirs[name])
        assert {name.strip("_") for name in theirs.keys() - ours.keys()} <= {"text_observation", "brain_info"}
    elif isinstance(ours, list | tuple) or getattr(ours, "dtype", None) == np.dtype(object):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("extra", [{}, {"labels": True, "depth": True}])
def test_it_matches_gymnasiums_batch_of_single_envs(mode, extra):
    ours = gymnasium.make_vec(TOWER, 6, autoreset_mode=mode, **KEYWORDS, **extra)
    theirs = gymnasium.make_vec(TOWER, 6, "sync", {"autoreset_mode": mode}, **KEYWORDS, **extra)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert_same(ours.reset(seed=5), theirs.reset(seed=5))
    steps = played(ours)
    assert_same(steps, played(theirs))
    assert all(step[0] in ours.observation_space for step in steps)
    assert any(step[2].any() for step in steps) and any(step[3].any() for step in steps)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("context", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_child_processes_agree_after_the_parent_has_used_threads(context):
    ours = gymnasium.make_vec(TOWER, 2, threads=2, **KEYWORDS | {"image_size": 300})
    expected = [ours.reset(seed=5), played(ours, 10)]
    theirs = gymnasium.make_vec(TOWER, 2, "async", {"context": context}, **KEYWORDS | {"image_size": 300})
    assert_same(expected, [theirs.reset(seed=5), played(theirs, 10)])
    theirs.close()


def test_threads_and_batch_size_change_nothing():
    runs = []
    for count, threads in ((7, 1), (7, 3), (2, 2)):
        envs = gymnasium.make_vec(TOWER, count, threads=threads, starting_floor=40)
        envs.reset(seed=0)
        runs.append([envs.step(np.tile([1, step % 3, 0, 0], (count, 1)))[0]["image"] for step in range(20)])
    np.testing.assert_array_equal(runs[0], runs[1])
    np.testing.assert_array_equal(np.array(runs[0])[:, :2], runs[2])


def test_a_saved_or_pickled_batch_goes_on_through_its_resets():
    envs, other = gymnasium.make_vec(TOWER, 4, **KEYWORDS), gymnasium.make_vec(TOWER, 4, **KEYWORDS)
    envs.reset(seed=1, options={"starting-floor": 95})
    played(envs, 40)
    other.set_state(envs.get_state())
    twin, expected = pickle.loads(pickle.dumps(envs)), played(envs)
    assert data_equivalence(played(other), expected, exact=True) and data_equivalence(
        played(twin), expected, exact=True
    )
    with pytest.raises(ValueError, match="has 4 worlds and this has 2"):
        gymnasium.make_vec(TOWER, 2).set_state(envs.get_state())


def test_options_for_each_world_and_partial_resets():
    envs = gymnasium.make_vec(TOWER, 3, pixels=False, autoreset_mode=AutoresetMode.DISABLED)
    assert envs.reset(options={"starting_floor": [1, 2, 3]})[1]["current_floor"].tolist() == [1, 2, 3]
    played(envs, 2)
    info = envs.reset(options={"reset_mask": np.array([False, True, False])})[1]
    assert (info["current_floor"].tolist(), info["time_remaining"].tolist()) == ([1, 0, 3], [2990, 3000, 2990])
    with pytest.raises(ValueError, match="2 values for 3 worlds"):
        envs.reset(options={"starting_floor": [1, 2]})
