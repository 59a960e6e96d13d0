"""Wall time to a mean floor of 4 in 100 unseen towers: the quick preset beside Stable-Baselines3's PPO on our tower.

    python benchmarks/race.py [--seeds 0 1 2] [--minutes 60]

Each runner is a fresh process, timed from its start. Once its latest training episodes come near the goal it is
evaluated, again after every further 5% of steps, with the clock stopped.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import fmean

import numpy as np

GOAL, NEAR, RECENT, TOWERS = 4.0, 2.5, 20, 100
TOWER = "enactive:enactive/Tower-v0"


class Referee:
    def __init__(self, started: float, minutes: float) -> None:
        self.started, self.limit, self.due = started, 60 * minutes, 0

    def stops(self, steps: int, floors: list[float], evaluate: Callable[[], float]) -> bool:
        """`floors` are those of the training episodes so far. The result is printed."""
        now = time.time()
        seconds, floor = now - self.started, fmean(floors[-RECENT:] or [0])
        if floor >= NEAR and steps >= self.due:
            floor, self.due = evaluate(), 1.05 * steps
            self.started += time.time() - now
            if floor >= GOAL:
                print(f"{seconds:.0f} s | {steps:,} | {floor:.2f}")
                return True
        if seconds > self.limit:
            print(f"not in {seconds:.0f} s | {steps:,} | {floor:.2f}")
        return seconds > self.limit


def mean_floor(act: Callable[[object], np.ndarray], **keywords: object) -> float:
    import gymnasium

    envs = gymnasium.make_vec(TOWER, TOWERS, autoreset_mode="Disabled", **keywords)
    observation, terminated = envs.reset(options={"tower_seed": range(1001, 1001 + TOWERS)})[0], np.zeros(1, bool)
    while not terminated.all():
        observation, _, terminated, _, info = envs.step(act(observation))
    return info["current_floor"].mean()


def enactive(seed: int, referee: Referee) -> None:
    from enactive.learning.hardware import keep_freed_memory
    from enactive.learning.player import Player
    from enactive.workflows.presets import configure
    from enactive.workflows.train import agent_trainer

    keep_freed_memory()
    config = configure("quick", {"seed": seed})
    trainer, random = agent_trainer(config, "cpu"), np.random.default_rng(seed)

    def evaluate() -> float:
        player = Player(trainer.agent, TOWERS)
        return mean_floor(
            lambda seen: player.agent.sample(player.see(seen).logits, random), image_size=config.image_size
        )

    while not referee.stops(trainer.step, [episode["floor"] for episode in trainer.recent], evaluate):
        trainer.advance()


def stable_baselines(seed: int, referee: Referee) -> None:
    """Its authors' settings for Atari, on the tower's 84 px retro frames, in colour and so not stacked."""
    import gymnasium
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    envs = make_vec_env(lambda: gymnasium.make(TOWER, retro=True, rewards="paper"), 8, seed=100 * seed)
    settings = {"n_steps": 128, "batch_size": 256, "n_epochs": 4, "learning_rate": 2.5e-4, "clip_range": 0.1}
    model, floors = PPO("CnnPolicy", envs, **settings, ent_coef=0.01, device="cpu", seed=seed), []

    def goes_on(names: dict, _: dict) -> bool:
        floors.extend(info["current_floor"] for info, over in zip(names["infos"], names["dones"], strict=True) if over)
        return not referee.stops(
            model.num_timesteps, floors, lambda: mean_floor(lambda seen: model.predict(seen)[0], retro=True)
        )

    model.learn(10**9, callback=goes_on)


def main() -> None:
    runners = {runner.__name__: runner for runner in (enactive, stable_baselines)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--minutes", type=float, default=60, help="when a runner is stopped")
    parser.add_argument("--runner", choices=runners, help=argparse.SUPPRESS)
    parser.add_argument("--started", type=float, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.runner:
        return runners[options.runner](options.seeds[0], Referee(options.started, options.minutes))
    from peers import TUNED_ALLOCATOR

    print("| seed | runner | time | steps | floor |\n|---|---|---|---|---|")
    for seed in options.seeds:
        for runner in runners:
            flags = {"runner": runner, "seeds": seed, "minutes": options.minutes, "started": time.time()}
            command = [sys.executable, __file__, *(f"--{name}={value}" for name, value in flags.items())]
            variables = os.environ | ({} if runner == "enactive" else TUNED_ALLOCATOR)
            print(
                f"| {seed} | {runner} | {subprocess.check_output(command, env=variables, text=True).strip()} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
