from pathlib import Path

import pytest

from enactive.tower.settings import TowerSettings


def test_obstacle_towers_names_are_laid_over_a_copy():
    base, options = TowerSettings(total_floors=20), {"starting-floor": 3, "dense-reward": 0, "use-future": 0}
    changed = base.changed(options)
    assert changed == TowerSettings(total_floors=20, starting_floor=3, rewards="sparse", use_future=False)
    assert base == TowerSettings(total_floors=20)
    assert options == {"starting-floor": 3, "dense-reward": 0, "use-future": 0}


def test_a_floor_file_can_be_set_and_unset():
    written = TowerSettings().changed({"floor-file": "maze.txt"})
    assert written.changed({"clock": False}).floor_file == Path("maze.txt")
    assert written.changed({"floor_file": None}) == TowerSettings()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"starting-floor": 100}, "starting_floor is 100"),
        ({"tower-seed": -2}, "tower_seed is -2"),
        ({"allowed-rooms": 3}, "allowed_rooms is 3"),
        ({"default-theme": 5}, "default_theme is 5"),
        ({"rewards": "rich"}, "rewards is 'rich'.*dense"),
        ({"floors": 3}, "no setting 'floors'; there are tower_seed"),
        ({"starting-floor": 5, "total-floors": 5}, "total_floors is only 5"),
        ({"dense-reward": 2}, "dense_reward is 2"),
        ({"dense-reward": 1, "rewards": "paper"}, "cannot be given with rewards"),
        ({"floor-file": 3}, "floor_file is 3"),
        (
            {"visual-theme": 2}
            | {f"use-{name}": 0 for name in ("ancient", "moorish", "industrial", "modern", "future")},
            "every use_<theme> setting is off",
        ),
    ],
)
def test_a_bad_setting_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        TowerSettings().changed(options)
