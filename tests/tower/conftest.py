"""Small floors, drawn in the tests, on which one rule at a time can be watched."""

import numpy as np
import pytest

from enactive.tower.settings import TowerSettings
from enactive.tower.state import Ending
from enactive.tower.worlds import Worlds


class Stage:
    """One world. `world`, `body` and the things are live views that a test may read and write."""

    def __init__(self, settings):
        self.worlds = Worlds(1)
        self.worlds.begin(0, settings)
        self.world = self.worlds.records[0]
        self.body = self.world["body"]

    @property
    def ending(self):
        return Ending(self.world["ending"])

    def things(self, kind, room=0):
        return [thing for thing in self.world["rooms"][room]["things"] if thing["kind"] == kind]

    def thing(self, kind, room=0):
        (only,) = self.things(kind, room)
        return only

    def put(self, x, z, heading=0, y=0):
        self.body["x"], self.body["y"], self.body["z"], self.body["heading"] = x, y, z, np.radians(heading)

    def play(self, steps=1, move=0, camera=0, jump=0, strafe=0):
        """Hold an action, and return the rewards that are not zero."""
        rewards = []
        for _ in range(steps):
            self.worlds.step(np.array([[move, camera, jump, strafe]]))
            rewards.append(round(float(self.world["reward"]), 6))
        return [reward for reward in rewards if reward]


@pytest.fixture
def stage(tmp_path):
    """Builds a floor from map rows joined by '/'. The entrance's room is centred on the origin."""

    def build(rows, header="", **settings):
        path = tmp_path / "floor.txt"
        path.write_text(f"enactive-floor 1\n{header}\nmap:\n" + rows.replace("/", "\n"))
        return Stage(TowerSettings(floor_file=path, **{"tower_seed": 0} | settings))

    return build


@pytest.fixture
def room(stage):
    """Builds one room from its tiles, with the entrance to the south and the exit to the north."""

    def build(tiles=". . . / . . . / . . .", **settings):
        rows = [f"# {row} #" for row in tiles.split("/")]
        half = "# " * (len(rows) // 2 + 1)
        return stage("/".join([f"{half}X {half}", *rows, f"{half}E {half}"]), f"size: {len(rows)}", **settings)

    return build


@pytest.fixture
def tower():
    """Builds a generated floor."""
    return lambda **settings: Stage(TowerSettings(**{"tower_seed": 0} | settings))


@pytest.fixture
def floors():
    """Builds a batch with a tower of its own on each of the given floors."""

    def build(numbers, first_tower=0, **settings):
        worlds = Worlds(len(numbers))
        for index, floor in enumerate(numbers):
            worlds.begin(index, TowerSettings(tower_seed=first_tower + index, starting_floor=floor, **settings))
        return worlds

    return build
