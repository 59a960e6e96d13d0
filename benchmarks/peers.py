"""The peers, as strong as we can make them. `python benchmarks/peers.py SIZE` prints the trainer's steps a second.

It does not import enactive, whose thread settings would then apply to the peer too.
"""

import os
import sys
import time
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import vizdoom

ENVS, HORIZON, MINIBATCH, EPOCHS = 16, 64, 256, 3
WARM_UPDATES, TIMED_UPDATES = 3, 5
# glibc otherwise returns large blocks to the system after every minibatch, which halves the peer's speed.
TUNED_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": "2000000000", "MALLOC_TRIM_THRESHOLD_": "4000000000"}


def doom_game(resolution: str = "200X150") -> vizdoom.DoomGame:
    game = vizdoom.DoomGame()
    game.load_config(str(Path(vizdoom.scenarios_path) / "my_way_home.cfg"))
    game.set_screen_resolution(getattr(vizdoom.ScreenResolution, f"RES_{resolution}"))
    game.set_screen_format(vizdoom.ScreenFormat.RGB24)
    game.set_window_visible(False)
    game.set_sound_enabled(False)
    game.init()
    return game


class Doom(gymnasium.Env):
    """Drawn at ViZDoom's nearest size and resized, with its usual four ticks to a step."""

    def __init__(self, size: int) -> None:
        import cv2

        cv2.setNumThreads(0)
        self.game, self.resize = (
            doom_game("200X150" if size > 120 else "160X120"),
            partial(cv2.resize, dsize=(size, size)),
        )
        self.buttons = np.eye(self.game.get_available_buttons_size()).tolist()
        self.observation_space = gymnasium.spaces.Box(0, 255, (size, size, 3), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(len(self.buttons))

    def _image(self) -> np.ndarray:
        if state := self.game.get_state():
            self.image = self.resize(state.screen_buffer)
        return self.image

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple:
        self.game.new_episode()
        return self._image(), {}

    def step(self, action: int) -> tuple:
        reward = self.game.make_action(self.buttons[action], 4)
        return self._image(), reward, self.game.is_episode_finished(), False, {}

    def close(self) -> None:
        self.game.close()


def tuned_stable_baselines(size: int) -> float:
    """Bytes go straight to a channels-last encoder, in bfloat16 unless the instruction set is capped.

    With ReLU and one dense layer its network is a little cheaper than ours.
    """
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.policies import ActorCriticCnnPolicy
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
    from stable_baselines3.common.vec_env import DummyVecEnv
    from torch import nn

    mixed = "ONEDNN_MAX_CPU_ISA" not in os.environ and torch.cpu.get_capabilities().get("avx512_bf16", False)

    class Encoder(BaseFeaturesExtractor):
        def __init__(self, space: gymnasium.spaces.Box) -> None:
            super().__init__(space, 256)
            layers = nn.Sequential(nn.Conv2d(3, 16, 8, 4), nn.ReLU(), nn.Conv2d(16, 32, 4, 2), nn.ReLU(), nn.Flatten())
            self.layers = layers.extend([nn.Linear(layers(torch.zeros(1, *space.shape)).shape[1], 256), nn.ReLU()])

        def forward(self, images: torch.Tensor) -> torch.Tensor:
            pixels = images.contiguous(memory_format=torch.channels_last).to(torch.bfloat16 if mixed else torch.float32)
            with torch.autocast("cpu", enabled=mixed):
                return self.layers(pixels.mul_(1 / 255)).float()

    class Policy(ActorCriticCnnPolicy):
        def extract_features(self, obs: torch.Tensor, features_extractor: object = None) -> torch.Tensor:
            return self.features_extractor(obs)

        def predict_values(self, obs: torch.Tensor) -> torch.Tensor:
            return self.value_net(self.features_extractor(obs))

    envs, network = DummyVecEnv([partial(Doom, size)] * ENVS), {"features_extractor_class": Encoder, "net_arch": []}
    model = PPO(
        Policy,
        envs,
        n_steps=HORIZON,
        batch_size=MINIBATCH,
        n_epochs=EPOCHS,
        policy_kwargs=network,
        device="cpu",
        seed=0,
    )
    model.learn(WARM_UPDATES * ENVS * HORIZON)
    start, steps = time.perf_counter(), TIMED_UPDATES * ENVS * HORIZON
    model.learn(steps, reset_num_timesteps=False)
    seconds = time.perf_counter() - start
    envs.close()
    return steps / seconds


if __name__ == "__main__":
    print(tuned_stable_baselines(int(sys.argv[1])))
