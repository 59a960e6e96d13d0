"""Toy tasks whose right answers are known."""

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from enactive.learning.acting import AgentTrainer
from enactive.learning.config import Recipe
from enactive.learning.player import Player

DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")),
    pytest.param("mps", marks=pytest.mark.skipif(not torch.backends.mps.is_available(), reason="no MPS device")),
]


class Toy(gymnasium.Env):
    observation_space = spaces.Dict(image=spaces.Box(0, 255, (36, 36, 3), np.uint8), vector=spaces.Box(0, 1, (2,)))
    action_space = spaces.MultiDiscrete([2, 2])

    def show(self, side=None, cue=0, late=0):
        image = np.zeros((36, 36, 3), np.uint8)
        if side is not None:
            image[:, 18 * side : 18 * side + 18] = 255
        return {"image": image, "vector": np.array([cue, late], np.float32)}


class DelayedCues(Toy):
    """Name the bright side in one branch and the vector's cue in the other. The reward comes a step later."""

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.answer, self.right = self.np_random.integers(2, size=2), None
        return self.show(*self.answer), {}

    def step(self, action):
        if self.right is None:
            self.right = float((action == self.answer).all())
            return self.show(late=1), 0.0, False, False, {}
        return self.show(late=1), self.right, True, False, {}


class VanishingCue(Toy):
    """Name the side that was bright two to five steps ago."""

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.side, self.wait = self.np_random.integers([0, 2], [2, 6])
        return self.show(self.side), {}

    def step(self, action):
        self.wait -= 1
        over = self.wait < 0
        return self.show(late=self.wait == 0), float(over and action[0] == self.side), over, False, {}


class Steady(Toy):
    """Pays 1 and stops, by an ending or by a cut."""

    def __init__(self, cut):
        self.cut = cut

    def reset(self, *, seed=None, options=None):
        return self.show(0), {}

    def step(self, action):
        return self.show(0), 1.0, not self.cut, self.cut, {}


def trained(make, updates, device="cpu", **changes):
    settings = {"envs": 8, "horizon": 16, "minibatch": 64, "epochs": 2, "learning_rate": 1e-3} | changes
    envs = SyncVectorEnv([make] * 8, autoreset_mode=AutoresetMode.SAME_STEP)
    trainer = AgentTrainer(envs, Recipe(**settings), torch.device(device), {})
    return trainer, [trainer.advance() for _ in range(updates)]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    "style", [{}, {"image_scaling": "centred", "initialisation": "orthogonal", "vector_scaling": "standard"}]
)
def test_it_learns_from_both_streams_and_a_delayed_reward(device, style):
    _, rows = trained(DelayedCues, 40, device, **style)
    assert rows[0]["mean_reward"] < 0.45  # Chance is 0.25.
    assert rows[-1]["mean_reward"] > 0.9


@pytest.mark.parametrize(("cut", "value"), [(False, 1.0), (True, 1 / (1 - 0.5))])
def test_only_a_cut_episode_is_bootstrapped(cut, value):
    trainer, _ = trained(lambda: Steady(cut), 30, discount=0.5, learning_rate=1e-4)
    values = trainer.collector.player.consider(trainer.collector.observation).values
    assert values.mean().item() == pytest.approx(value, abs=0.15)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("memory", "low", "high"), [(0, 0.3, 0.7), (32, 0.9, 1.0)])
def test_only_an_agent_with_memory_recalls_a_cue(device, memory, low, high):
    _, rows = trained(VanishingCue, 50, device, memory=memory, image_scaling="centred", initialisation="orthogonal")
    assert low <= rows[-1]["mean_reward"] <= high  # Chance is 0.5.


@pytest.mark.parametrize("memory", [0, 32])
def test_the_first_minibatch_meets_the_policy_that_acted(memory):
    """With memory, episodes begin inside a rollout and run across its ends."""
    _, rows = trained(VanishingCue, 8, minibatch=128, epochs=1, memory=memory, precision="float32")
    assert max(row["approx_kl"] for row in rows) < 1e-9


@pytest.mark.parametrize(("first", "least"), [(-60.0, 1e-10), (-200.0, 0)])
def test_a_passive_policy_has_hardly_moved_when_an_action_stays_all_but_ruled_out(first, least):
    """Its odds rise from e^first to e^-20 after one minibatch, so the true divergence is about 2e-9."""
    trainer, _ = trained(DelayedCues, 0, behaviour="random", precision="float32")
    bias = torch.tensor([first, 0, 0, 0])
    trainer.agent.policy.register_forward_hook(lambda layer, read, logits: logits + bias)
    trainer.optimiser.step = lambda: bias[:1].fill_(-20)
    assert least <= trainer.advance()["approx_kl"] < 1e-8


@pytest.mark.parametrize(
    "control",
    [
        {"separate_value": True},
        {"activation": "relu", "layer_norm": True, "weight_decay": 0.1},
        {"optimiser": "sgd", "learning_rate": 0.02, "max_gradient_norm": 0.5},
        {"behaviour": "random"},
    ],
    ids=str,
)
def test_each_control_still_learns_the_right_answers(control):
    trainer, rows = trained(DelayedCues, 40, image_scaling="centred", initialisation="orthogonal", **control)
    answers = [[0, 0], [0, 1], [1, 0], [1, 1]]
    seen = {name: np.array([Toy().show(*each)[name] for each in answers]) for name in ("image", "vector")}
    assert trainer.agent.likeliest(Player(trainer.agent, 4).see(seen).logits.numpy()).tolist() == answers
    assert (rows[-1]["mean_reward"] < 0.45) == (control == {"behaviour": "random"})


@pytest.mark.parametrize(
    ("control", "teachers"),
    [({}, ["logits", "values"]), ({"encoder_loss": "value"}, ["values"]), ({"separate_value": True}, ["logits"])],
)
def test_which_outputs_train_the_visual_encoder(control, teachers):
    agent = trained(DelayedCues, 0, **control)[0].agent
    outputs = agent(torch.ones((1, 36, 36, 3), dtype=torch.uint8), torch.ones(1, 2))
    for name in ("logits", "values"):
        weights = agent.visual.first.weight
        (gradient,) = torch.autograd.grad(getattr(outputs, name).sum(), weights, retain_graph=True, allow_unused=True)
        assert (gradient is not None) == (name in teachers)


def test_envs_that_reset_a_step_late_are_refused():
    with pytest.raises(ValueError, match="SAME_STEP"):
        AgentTrainer(SyncVectorEnv([DelayedCues]), Recipe(), torch.device("cpu"), {})
