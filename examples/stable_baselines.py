"""Train Stable-Baselines3's PPO on the first floors of the tower: python examples/stable_baselines.py [STEPS]"""

import sys

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy


def make_tower() -> gymnasium.Env:
    # A retro observation is one image, with keys and time painted in, which is what CnnPolicy takes.
    return gymnasium.make("enactive:enactive/Tower-v0", retro=True, image_size=48, total_floors=2)


def main(steps: int = 100_000) -> tuple[float, float]:
    """Returns the mean reward of an episode before and after training. The most that two floors pay is 2.2."""
    model = PPO("CnnPolicy", make_vec_env(make_tower, 16, seed=0), n_steps=64, batch_size=256, n_epochs=2, seed=0)
    before, _ = evaluate_policy(model, make_vec_env(make_tower, 16, seed=100), 32, deterministic=False)
    model.learn(steps)
    after, _ = evaluate_policy(model, make_vec_env(make_tower, 16, seed=100), 32, deterministic=False)
    print(f"mean reward: {before:.2f} before training and {after:.2f} after")
    return before, after


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
