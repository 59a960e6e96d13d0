"""A user's file: a world in which a lamp on one side says which way pays, in many forms, and an encoder."""

import gymnasium
import numpy as np
import torch
from gymnasium import spaces

FORMS = {
    "colour": lambda image: image,
    "channels first": lambda image: image.transpose(2, 0, 1),
    "floats": lambda image: (image / 127.5 - 1).astype(np.float32),
    "grey": lambda image: image[..., 0],
    "grey stack": lambda image: np.stack([image[..., 1]] * 3 + [image[..., 0]]),
    "colour stack": lambda image: np.stack([image[::-1], image]),
    "colour stack, channels first": lambda image: np.stack([image[::-1], image]).transpose(0, 3, 1, 2),
}
ACTIONS = {
    "discrete": spaces.Discrete(2, start=-1),
    "multi": spaces.MultiDiscrete([2, 3], start=[-1, 5]),
    "box": spaces.Box(np.float32([-2, 0]), np.float32([2, 10])),
    "unbounded": spaces.Box(-np.inf, np.inf, (1,)),
}


def lamp(left):
    image = np.full((24, 40, 3), 30, np.uint8)
    image[4:12, 4:14] = (255, 120, 0) if left else 30
    image[4:12, 26:36] = 30 if left else (255, 120, 0)
    return image


class Lamps(gymnasium.Env):
    """Five steps, each paying 100 for a first action below zero when the lamp is left, and for any other when not."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, form="colour", actions="discrete", keyed=False, told=True, render_mode=None):
        self.form, self.keyed, self.told, self.render_mode = FORMS[form], keyed, told, render_mode
        sample = self.form(lamp(True))
        image = spaces.Box(*((-1, 1) if form == "floats" else (0, 255)), sample.shape, sample.dtype)
        others = {"left": spaces.Discrete(6), "text": spaces.Text(4), "more": spaces.Dict(x=spaces.Box(0, 9, (2,)))}
        self.observation_space = spaces.Dict(view=image, **others) if keyed else image
        self.action_space = ACTIONS[actions]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return self._next()

    def step(self, action):
        assert self.action_space.contains(action)
        reward, self.steps = 100.0 * ((np.ravel(action)[0] < 0) == self.left), self.steps + 1
        observation, info = self._next()
        return observation, reward, self.steps == 5, False, info

    def _next(self):
        self.left = bool(self.np_random.random() < 0.5)
        image, others = self.form(self.render()), {"left": 5 - self.steps, "text": "go", "more": {"x": [3, 4]}}
        info = {"Lamp Left": self.left, "side": "west" if self.left else "east", "steps": self.steps}
        return {"view": image, **others} if self.keyed else image, info if self.told else {}

    def render(self):
        return lamp(self.left)


def late(observation, info, env):
    return env.unwrapped.steps >= 3


class Small(torch.nn.Sequential):
    def __init__(self, channels, height, width):
        layers = torch.nn.Conv2d(channels, 4, 4, 4), torch.nn.BatchNorm2d(4), torch.nn.ReLU(), torch.nn.Flatten()
        super().__init__(*layers, torch.nn.Linear(4 * (height // 4) * (width // 4), 20), torch.nn.Tanh())
        self.pretrained = torch.nn.Linear(1, 1).requires_grad_(False)
        self.pretrained.weight.fill_(7)

    def forward(self, images):
        for layer in list(self)[:-1]:
            images = layer(images)
        return images


gymnasium.register("Lamps-v0", Lamps)
