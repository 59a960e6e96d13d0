"""Steps a second of the tower beside ViZDoom, in alternating rounds: python benchmarks/tower.py

Random actions, one RGB frame a step, with resets and floor generation included. It pins processes, so it needs Linux.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from itertools import cycle
from pathlib import Path

import gymnasium
import numpy as np
from peers import doom_game

import enactive  # noqa: F401

ROUNDS, SECONDS, WORLDS = 5, 2.0, 64
TOWER = "enactive/Tower-v0"
Step = Callable[[], int]


def doom() -> Step:
    game = doom_game()
    buttons = game.get_available_buttons_size()
    actions = cycle(np.eye(buttons, dtype=bool)[np.random.default_rng(0).integers(buttons, size=997)].tolist())

    def step() -> int:
        game.make_action(next(actions), 1)
        if game.is_episode_finished():
            game.new_episode()
        return game.get_state().screen_buffer is not None

    return step


def batch(floors: range, **keywords: object) -> Step:
    envs = gymnasium.make_vec(TOWER, WORLDS, autoreset_mode="SameStep", **{"threads": 1} | keywords)
    envs.reset(seed=0, options={"starting_floor": np.linspace(floors[0], floors[-1], WORLDS).round().astype(int)})
    envs.action_space.seed(0)
    actions = cycle([envs.action_space.sample() for _ in range(997)])
    return lambda: len(envs.step(next(actions))[1])


def single(floor: int) -> Step:
    env = gymnasium.make(TOWER, starting_floor=floor)
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = cycle([env.action_space.sample() for _ in range(997)])

    def step() -> int:
        if env.step(next(actions))[2]:
            env.reset()
        return 1

    return step


def rate(step: Step, cores: list[int], seconds: float) -> float:
    for thread in Path("/proc/self/task").iterdir():
        os.sched_setaffinity(int(thread.name), cores)
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        steps += step()
    return steps / elapsed


def main() -> None:
    two = sorted(os.sched_getaffinity(0))[:2]
    one, low, high = two[:1], range(10), range(50, 100)
    os.sched_setaffinity(0, one)  # ViZDoom's engine is a child process, which inherits this.
    work = {
        "ViZDoom, 200 x 150": (doom(), one),
        "vector, 168 px, floors 0-9": (batch(low), one),
        "vector, 168 px, floors 50-99": (batch(high), one),
        "vector, 168 px, floors 0-9, two cores": (batch(low, threads=2), two),
        "single, 168 px, floor 5": (single(5), one),
        "single, 168 px, floor 75": (single(75), one),
        "vector, 64 px, floors 0-9": (batch(low, image_size=64), one),
        "vector, no pixels, floors 0-9": (batch(low, pixels=False), one),
    }
    rounds = [[rate(step, cores, SECONDS) for step, cores in work.values()] for _ in range(ROUNDS + 1)][1:]
    print(f"{'':40}{'steps/s':>10}{'x ViZDoom':>11}")
    scaling = statistics.median(rates[3] / rates[1] for rates in rounds)
    for index, name in enumerate(work):
        ratio = statistics.median(rates[index] / rates[0] for rates in rounds)
        print(f"{name:40}{statistics.median(rates[index] for rates in rounds):10,.0f}{ratio:11.2f}")
    print(f"two cores are {scaling:.2f} times as fast as one")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):  # ViZDoom leaves files where it runs.
        main()
