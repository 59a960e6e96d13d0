import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from enactive.tower.evaluation import TowerEvaluation
from enactive.tower.expert import Expert

ACTIONS = np.random.default_rng(0).integers([3, 3, 2, 3], size=(60, 4))


def make(**keywords):
    return gymnasium.make("enactive/Tower-v0", **{"image_size": 48} | keywords)


def played(env):
    return [env.step(action) for action in ACTIONS]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "keywords",
    [
        {"image_size": None},
        {"retro": True},
        {"retro": True, "greyscale": True},
        {"greyscale": True, "flat_actions": True, "agent_perspective": 0},
        {"depth": True, "segmentation": True, "labels": True, "starting_floor": 90},
        {"pixels": False},
    ],
)
def test_gymnasiums_checker_passes(keywords):
    check_env(make(**keywords).unwrapped)


def test_the_vector_and_the_info_agree():
    env = make(starting_floor=5, tower_seed=3)
    observation, info = env.reset()
    assert observation["vector"].tolist() == [1, 0, 0, 0, 0, 0, 3000, 5]
    while not info["total_keys"]:
        observation, _, _, _, info = env.step(Expert().act(env.unwrapped.records)[0])
    assert observation["vector"].tolist() == [0, 1, 0, 0, 0, 0, info["time_remaining"], info["current_floor"]]


def test_running_out_of_time_terminates():
    env = make(pixels=False)
    env.reset(seed=0)
    assert [env.step([0, 0, 0, 0])[2:4] for _ in range(600)] == [(False, False)] * 599 + [(True, False)]
    assert env.step([1, 0, 0, 0])[1:3] == (0, True)


def test_reward_and_picture_agree_on_the_step_of_an_exit():
    env, expert, reward = make(tower_seed=7), Expert(), 0
    env.reset()
    while not reward:
        observation, reward, _, _, info = env.step(expert.act(env.unwrapped.records)[0])
    assert (reward, info["current_floor"], info["climbed"]) == (1, 1, True)
    np.testing.assert_array_equal(observation["image"], make(tower_seed=7, starting_floor=1).reset()[0]["image"])


def test_options_last_one_episode_and_are_not_written_to():
    env, options = make(total_floors=50), {"starting-floor": 7, "tower-seed": 5, "dense-reward": 0, "total-floors": 100}
    info = env.reset(options=options)[1]
    assert (info["current_floor"], info["tower_seed"], len(options)) == (7, 5, 4)
    info = env.reset()[1]
    assert info["current_floor"] == 0 and info["tower_seed"] >= 100_000


def test_an_envs_history_does_not_matter():
    used, fresh = make(), make()
    used.reset(seed=1, options={"starting_floor": 95, "agent_perspective": 0})
    played(used)
    used.unwrapped.moment().draw(200)
    assert data_equivalence([used.reset(seed=2), played(used)], [fresh.reset(seed=2), played(fresh)], exact=True)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_episode_plays_on_alike_and_apart(duplicate):
    env = make(starting_floor=12)
    env.reset(seed=3)
    played(env)
    twin = duplicate(env)
    assert data_equivalence([played(twin), twin.reset()], [played(env), env.reset()], exact=True)


def test_state_is_saved_and_restored():
    env, other = make(starting_floor=12), make().unwrapped
    env.reset(seed=3)
    last, state = played(env)[-1], env.unwrapped.get_state()
    assert data_equivalence(other.set_state(state), (last[0], last[4]), exact=True)
    assert data_equivalence(played(other), played(env), exact=True)
    for broken in (b"", state[:-20], state.replace(b"state 1", b"state 9", 1)):
        with pytest.raises(ValueError, match="cannot restore"):
            other.set_state(broken)


def test_flat_actions_follow_the_originals_order():
    flat, branched = make(flat_actions=True, pixels=False), make(pixels=False)
    flat.reset(seed=0), branched.reset(seed=0)
    for move, camera, jump, strafe in ACTIONS:
        pose = flat.step(18 * move + 6 * camera + 3 * jump + strafe)[4]["pose"]
        np.testing.assert_array_equal(pose, branched.step([move, camera, jump, strafe])[4]["pose"])


def test_the_retro_strip():
    envs = [make(image_size=None, retro=True), make(image_size=None, retro=True, greyscale=True), make(image_size=84)]
    for env in envs:
        env.reset(seed=0)
        env.unwrapped.records["keys"] = 2
    retro, grey, plain = (env.step(action)[0] for env, action in zip(envs, [0, 0, [0, 0, 0, 0]], strict=True))
    expected = plain["image"]
    expected[:10] = 0
    expected[1:5, 4:14] = expected[1:5, 20:30] = (255, 255, 0)
    expected[6:10, :25] = (0, 255, 0)
    np.testing.assert_array_equal(retro, expected)
    np.testing.assert_array_equal(grey, np.floor(expected.mean(axis=2, keepdims=True)))


def test_video_has_a_size_of_its_own_and_needs_no_pixels():
    env = make(pixels=False, render_mode="rgb_array", video_size=100)
    assert list(env.reset(seed=0)[0]) == ["vector"]
    np.testing.assert_array_equal(env.render(), make(image_size=100).reset(seed=0)[0]["image"])


@pytest.mark.parametrize(
    ("keywords", "action", "cause"),
    [
        ({"image_size": 35}, None, "image_size is 35"),
        ({"colour": 1}, None, "no setting 'colour'"),
        ({"retro": True, "depth": True}, None, "cannot hold depth"),
        ({}, [3, 0, 0, 0], "out of range"),
        ({}, [0, -1, 0, 0], "out of range"),
        ({}, [0.5, 0, 0, 0], "integers"),
        ({}, 18, "shape"),
        ({"retro": True}, 54, "from 0 to 53"),
    ],
)
def test_mistakes_are_named(keywords, action, cause):
    with pytest.raises(ValueError, match=cause):
        env = make(**keywords).unwrapped
        env.reset()
        env.step(action)


def test_evaluation_has_the_originals_results():
    env, expert = TowerEvaluation(make(pixels=False), [1001, 1002, 1001], {"total-floors": 2}), Expert()
    steps = 0
    while not env.evaluation_complete:
        env.reset()
        while not env.step(expert.act(env.unwrapped.records)[0])[2]:
            steps += 1
    results = env.results
    # Two floors and the two leaves of one doorway.
    assert (results["average_floor_reached"], results["average_reward"]) == (2, pytest.approx(2.2))
    assert (results["episode_count"], results["average_episode_steps"]) == (3, pytest.approx(steps / 3 + 1))
    assert [episode["seed"] for episode in results["episodes"]] == [1001, 1002, 1001]
    assert results["episodes"][1]["reset_params"] == {"total-floors": 2, "tower-seed": 1002}
    with pytest.raises(RuntimeError, match="complete"):
        env.reset()
