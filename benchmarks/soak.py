"""Random play on every floor, checking for escapes and for growth in memory: python benchmarks/soak.py [STEPS]"""

import resource
import sys
import time

import gymnasium
import numpy as np

import enactive  # noqa: F401
from enactive.tower.rules import CEILING, DOOR_HALF_WIDTH, PIT_BOTTOM, TILE
from enactive.tower.state import NOTHING, Ending

WORLDS, REPORTS = 200, 5
NEW_ACTION = 0.2  # Actions are held for a few steps, which reaches more walls, doors and pits than a new one each step.


def escaped(records: np.ndarray) -> np.ndarray:
    """Whether each body is anywhere but in its room or in a doorway that leads on from it."""
    body, worlds, size = records["body"], np.arange(len(records)), records["room_size"]
    rooms, half = records["rooms"], size * TILE / 2
    east, north = (body[axis] - rooms[axis][worlds, body["room"]] for axis in "xz")
    joined = rooms["doors"]["neighbour"][worlds, body["room"]] != NOTHING
    middle = ((size - 1) // 2 + 0.5) * TILE - half
    inside = np.maximum(abs(east), abs(north)) <= half + 0.3  # A leaf is set back this far.
    for side, (out, along) in enumerate([(north, east), (east, north), (-north, east), (-east, north)]):
        inside |= joined[:, side] & (out > 0) & (out < half + TILE) & (abs(along - middle) < DOOR_HALF_WIDTH)
    return ~(inside & (body["y"] >= PIT_BOTTOM) & (body["y"] <= CEILING))


def main(steps: int = 10_000_000) -> None:
    envs = gymnasium.make_vec("enactive/Tower-v0", WORLDS, image_size=36, depth=True)
    envs.reset(seed=0, options={"starting_floor": np.arange(WORLDS) // 2, "agent_perspective": np.arange(WORLDS) % 2})
    envs.action_space.seed(0)
    random, actions, start = np.random.default_rng(0), envs.action_space.sample(), time.perf_counter()
    escapes, holes, endings = 0, 0, np.zeros(len(Ending), int)
    for step in range(1, steps // WORLDS + 1):
        fresh = random.integers(envs.single_action_space.nvec, size=actions.shape)
        actions = np.where(random.random((WORLDS, 1)) < NEW_ACTION, fresh, actions)
        observation, _, _, _, info = envs.step(actions)
        escapes += escaped(envs.records).sum()
        holes += (observation["depth"] > envs.single_observation_space["depth"].high).sum()
        endings += np.bincount(info["ending"], minlength=len(Ending))
        if step % (steps // WORLDS // REPORTS) == 0:
            memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{step * WORLDS:>12,} steps  {time.perf_counter() - start:4.0f} s  peak memory {memory:.1f} MB")
    print(
        f"escapes {escapes}, unpainted pixels {holes}, endings",
        {each.name: int(endings[each]) for each in list(Ending)[1:]},
    )
    sys.exit(bool(escapes or holes))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
