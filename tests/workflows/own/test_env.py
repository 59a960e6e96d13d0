import shutil
import sys

import numpy as np
import pytest
from gymnasium import spaces

from enactive.data.code import allow, load
from enactive.data.recording import as_picture
from enactive.workflows.own.env import OwnEnv, OwnEnvs
from enactive.workflows.own.observations import Observations
from enactive.workflows.presets import RunConfig
from enactive.workflows.world import World

ENV = "toy_worlds:Lamps-v0"


def world(**options):
    return World(env=ENV, env_options=options)


@pytest.mark.parametrize(
    ("form", "channels"),
    [
        *[(form, 3) for form in ("colour", "channels first", "floats")],
        *[("grey", 1), ("grey stack", 4), ("colour stack", 6), ("colour stack, channels first", 6)],
    ],
)
def test_every_form_of_image_shows_the_same_picture(toys, form, channels):
    env = OwnEnv(world(form=form))
    image, drawn = env.reset(3)["image"], env.env.unwrapped.render()
    assert (image.shape, image.dtype) == ((24, 40, channels), np.uint8)
    wanted = drawn[..., [0, 0, 0]] if "grey" in form else drawn
    assert np.array_equal(as_picture(image, env.observations.colours), wanted)


def test_a_large_image_is_shrunk_by_averaging_and_keeps_its_proportions():
    image = np.random.default_rng(0).integers(0, 256, (2, 96, 128, 3), np.uint8)
    found = Observations(spaces.Box(0, 255, image.shape, np.uint8), 64)(image)["image"]
    means = np.dstack(image).reshape(48, 2, 64, 2, 6).mean((1, 3))
    assert np.abs(found - means).max() <= 1


def test_a_dicts_numbers_become_the_vector_and_its_text_is_left_out():
    env = OwnEnv(world(keyed=True))
    assert env.reset(0)["vector"].tolist() == [0, 0, 0, 0, 0, 1, 3, 4]
    assert env.observations.unused == ["text"]
    assert OwnEnv(world(keyed=True).changed({"pixels": "render"})).reset(0)["vector"].tolist() == [0]


def test_options_stand_for_the_environments_own_actions():
    assert OwnEnv(world()).actions([0]) == -1
    assert OwnEnv(world(actions="multi")).actions([1, 2]).tolist() == [0, 7]
    box = OwnEnv(world(actions="box").changed({"action_levels": 5})).actions
    assert (box([0, 1]).tolist(), box.names["action 0"]) == ([-2, 2.5], ["-2", "-1", "0", "1", "2"])


def test_labels_come_from_info_or_a_function(toys):
    def shown(*sources):
        env = OwnEnv(World(env=ENV, labels_from=sources))
        env.reset(2)
        assert env.env.unwrapped.left
        first = env.labels()
        for _ in range(3):
            env.step(np.array([0]))
        return first, "late" in env.labels()

    assert shown() == ({"lamp_left"}, False)
    assert shown("side", toys.late) == ({"west"}, True)
    with pytest.raises(ValueError, match="the label steps is 3; it must be True or False"):
        shown("steps")


def test_a_saved_batch_goes_on_as_it_would_have():
    actions = np.random.default_rng(0).integers(2, size=(20, 3, 1))
    one, two = OwnEnvs(world(), 3, 0.9), OwnEnvs(world(), 3, 0.9)
    one.reset(seed=5)
    for each in actions[:7]:
        seen, *_ = one.step(each)
    assert np.array_equal(two.set_state(one.get_state())[0]["image"], seen["image"])
    for each in actions[7:]:
        first, second = one.step(each), two.step(each)
        np.testing.assert_equal(first, second)
        assert first[1].max() < 2  # The world pays 100.


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"env": "absent:Thing-v0"}, "No module named 'absent'"),
        ({"env": "toy_worlds:Lamp-v0"}, "Did you mean: `Lamps`"),
        ({"env": "toy_worlds.py:Lamps-v0"}, "cannot be loaded"),
        ({"env": "CartPole-v1"}, r"Box\(4,\)\) hold no image .* --pixels render"),
        ({"env": "antigravity:X"}, "a part of Python itself"),
        ({"env": ENV, "env_options": ["colour=red"]}, "unexpected keyword argument 'colour'"),
        ({"env": ENV, "env_options": ["actions=unbounded"]}, "finite bounds"),
        ({"env": ENV, "pixels": "depth"}, "no image 'depth'"),
        ({"env": ENV, "wrappers": ["toy_worlds:late"]}, "subclass of gymnasium.Wrapper"),
        ({"env": ENV, "labels_from": ["toy_worlds:lamp"]}, r"function of \(observation, info, env\)"),
        ({"env": ENV, "labels_from": [lambda *_: True]}, "top level of a module"),
        ({"env": ENV, "tower": {"clock": False}}, "tower is for the tower"),
        ({"pixels": "render"}, "pixels is for another environment"),
    ],
)
def test_what_cannot_be_used_names_the_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        OwnEnv(RunConfig().changed(settings))


def test_a_file_in_the_working_folder_runs_only_once_the_user_has_named_it(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "stowaway.py").write_text("open('ran', 'w').close()\nthing = 1\n")
    shutil.copytree(tmp_path / "mine", tmp_path / "theirs")
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    monkeypatch.chdir(tmp_path / "mine")
    allow(["stowaway:thing"])
    monkeypatch.chdir(tmp_path / "theirs")
    with pytest.raises(ValueError, match="you have not trained with"):
        load("stowaway:thing")
    assert not list(tmp_path.rglob("ran"))
    monkeypatch.chdir(tmp_path / "mine")
    assert load("stowaway:thing") == 1
