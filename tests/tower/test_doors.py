import gymnasium
import numpy as np
import pytest

import enactive  # noqa: F401
from enactive.tower.doors import door_places, nearest_door
from enactive.tower.geometry import from_doorway
from enactive.tower.labels import frame_labels


@pytest.fixture(scope="module")
def envs():
    envs = gymnasium.make_vec("enactive/Tower-v0", 40, pixels=False, agent_perspective=0, allowed_modules=0)
    envs.reset(seed=0, options={"starting_floor": 2 * np.arange(40)})
    for step in range(40):
        envs.step(np.array([[0, step < index, 0, 0] for index in range(40)]))
    return envs


def test_doors_are_where_the_game_has_them(envs):
    x, z = door_places(envs.records)
    for index in (0, 39):
        world = envs.moment(index).state
        for side in np.flatnonzero(np.isfinite(x[index])):
            assert from_doorway(world, world.rooms[world.body.room], side, 0.0, 0.0) == (x[index, side], z[index, side])


def test_walling_up_the_door_ahead_changes_the_picture_at_its_bearing(envs):
    nearest, tried = nearest_door(envs.records, ahead=True), 0
    for index in np.flatnonzero((abs(nearest.bearing) < 0.4) & (nearest.distance > 5)):
        moment = envs.moment(index)
        (door,) = [each for each in moment.doors() if each.side == nearest.side[index]]
        before, after = moment.draw(200).segmentation, moment.without_door(door).draw(200).segmentation
        columns = np.flatnonzero((before != after).any(0))
        assert columns.mean() == pytest.approx(
            100 + 100 * np.tan(nearest.bearing[index]) / np.tan(np.radians(35)), abs=6
        )
        assert frame_labels(np.stack([before, after]))["no_door"].tolist() == [False, True] and door in moment.doors()
        tried += 1
    assert tried >= 3
