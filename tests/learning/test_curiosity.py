import gymnasium
import numpy as np
import pytest
import torch
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from enactive.learning.acting import AgentTrainer, motivated
from enactive.learning.config import Recipe
from enactive.learning.objectives import prediction_error

CURIOUS = {
    "motive": "curiosity",
    "curiosity_form": "pixels",
    "image_scaling": "centred",
    "initialisation": "orthogonal",
}


class Slides(gymnasium.Env):
    """Action 1 shows a new picture and action 0 a blank. Episodes last 5 steps, and pay `wage` a step for action 0."""

    observation_space = spaces.Dict(image=spaces.Box(0, 255, (36, 36, 3), np.uint8), vector=spaces.Box(0, 1e4, (1,)))
    action_space = spaces.MultiDiscrete([2])

    def __init__(self, wage=1.0, clock=1.0):
        self.wage, self.clock = wage, clock

    def show(self, new):
        image = self.np_random.integers(256, size=(6, 6, 3), dtype=np.uint8).repeat(6, 0).repeat(6, 1)
        return {"image": image * np.uint8(new), "vector": np.float32([self.time * self.clock])}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.time = 0
        return self.show(0), {}

    def step(self, action):
        self.time += 1
        return self.show(action[0]), self.wage * (1 - action[0]), self.time == 5, False, {}


def trainer(make=Slides, **changes):
    recipe = Recipe(
        **{"envs": 4, "horizon": 12, "minibatch": 48, "learning_rate": 1e-3, "discount": 0.5} | CURIOUS | changes
    )
    return AgentTrainer(
        SyncVectorEnv([make] * 4, autoreset_mode=AutoresetMode.SAME_STEP), recipe, torch.device("cpu"), {}
    )


def rollout_of(learner):
    return learner.collector.collect(12, learner.random, transitions=True)


def test_the_error_is_half_the_squared_distance():
    assert prediction_error(torch.tensor([[1.0, 2.0]]), torch.tensor([[4.0, 6.0]])).tolist() == [12.5]


def test_a_step_that_ends_an_episode_leads_to_its_last_frame_and_not_to_the_reset():
    steps = rollout_of(trainer()).transitions
    assert (steps.vectors[steps.following] == steps.vectors[:48] + 1).all()
    assert steps.images[steps.following].flatten(1).any(1).tolist() == steps.actions[:, 0].bool().tolist()


@pytest.mark.parametrize("kind", ["icm", "rnd"])
def test_curiosity_alone_seeks_new_pictures_and_both_returns_are_logged(kind):
    learner = trainer(curiosity=kind, curiosity_strength=0.3, learning_rate=3e-4, epochs=2)
    rows = [learner.advance() for _ in range(50)]
    assert rows[0]["mean_intrinsic"] == 0 and rows[0]["mean_reward"] > 1.5  # Chance earns 2.5.
    assert rows[-1]["mean_intrinsic"] > 0 and rows[-1]["mean_reward"] < 1


def learned(**changes):
    learner = trainer(**changes)
    for _ in range(3):
        learner.advance()
    return learner.agent.policy.weight


@pytest.mark.parametrize("kind", ["icm", "rnd"])
def test_nothing_but_pixels_reaches_an_agent_with_curiosity_alone(kind):
    assert learned(curiosity=kind).equal(learned(make=lambda: Slides(wage=-9, clock=50), curiosity=kind))


def test_the_published_form_reads_the_vector_and_both_motives_feel_the_wage():
    published = {"curiosity_form": "published"}
    assert learned(**published).equal(learned(make=lambda: Slides(wage=-9), **published))
    assert not learned(**published).equal(learned(make=lambda: Slides(clock=50), **published))
    assert not learned(motive="both").equal(learned(make=lambda: Slides(wage=-9), motive="both"))


@pytest.mark.parametrize(("changes", "ends"), [({}, 0), ({"curiosity_form": "published"}, 8), ({"motive": "both"}, 8)])
def test_only_our_form_carries_returns_across_endings(changes, ends):
    learner = trainer(**changes)
    rollout = motivated(rollout_of(learner), np.ones((12, 4)), learner.recipe)
    assert rollout.terminated.sum() == ends
    np.testing.assert_array_equal(rollout.next_values[:-1], rollout.values[1:])


def test_the_published_module_by_hand():
    learner = trainer(motive="both", curiosity_form="published", curiosity_strength=0.05)
    module, steps, chosen = learner.curiosity, rollout_of(learner).transitions, torch.arange(48)
    assert (module.features.size, module.predict[0].in_features, module.inverse[0].in_features) == (256, 258, 512)
    before, after = module.features(*steps.frames(chosen)), module.features(*steps.frames(steps.following))
    errors = ((module.predict(torch.cat([before, torch.eye(2)[steps.actions[:, 0]]], 1)) - after) ** 2).sum(1) / 2
    inverse = torch.nn.functional.cross_entropy(module.inverse(torch.cat([before, after], 1)), steps.actions[:, 0])
    torch.testing.assert_close(module.loss(steps, chosen)[0], 10 * (0.2 * errors.mean() + 0.8 * inverse))
    assert not module.rewards(steps).any()
    np.testing.assert_allclose(module.rewards(steps), (0.05 * errors).clamp(max=1).detach(), rtol=1e-4)
