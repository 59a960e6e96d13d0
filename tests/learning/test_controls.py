import math

import numpy as np
import pytest
import torch

from enactive.learning.agent import Agent
from enactive.learning.capture import capture
from enactive.learning.config import ControlRecipe, Recipe
from enactive.learning.controls import Autoencoder, Classifier, augmented
from enactive.learning.objectives import class_weights, weighted_cross_entropy
from enactive.learning.watching import ControlTrainer, Frames, levelled_off, split_by_episode

SHAPE = (36, 36, 3)
BUILD = {
    "autoencoder": lambda recipe: Autoencoder(SHAPE, recipe),
    "classifier": lambda recipe: Classifier(SHAPE, "ab", recipe),
    "clone": lambda recipe: Agent(SHAPE, 8, [2, 2], recipe),
}


def stripes(count=400):
    """A red stripe in a tenth of the frames, and a blue one in half."""
    labels = np.random.default_rng(0).random((count, 2)) < [0.1, 0.5]
    images = np.full((count, *SHAPE), 60, np.uint8)
    images[labels[:, 0], 8:16, :, 0] = images[labels[:, 1], 20:28, :, 2] = 255
    return Frames(images, np.zeros((count, 8), np.float32), labels, labels.astype(int), np.arange(count) // 20)


def trained(learner, frames, **changes):
    style = {"image_scaling": "centred", "initialisation": "orthogonal", "learning_rate": 1e-3, "augment": False}
    recipe = ControlRecipe(**style | {"minibatch": 16} | changes)
    trainer = ControlTrainer(BUILD[learner](recipe), frames, recipe, torch.device("cpu"))
    while not trainer.finished():
        trainer.advance()
    return trainer


def answers(network, frames):
    return capture(network, {"image": frames.images, "vector": frames.vectors}, ["output"])["output"]


def test_the_published_autoencoder_has_the_published_size():
    assert sum(each.numel() for each in Autoencoder((168, 168, 3), ControlRecipe()).parameters()) == 6_335_555


@pytest.mark.parametrize("shape", [(36, 36, 3), (41, 27, 1), (24, 50, 4)])
@pytest.mark.parametrize("scaling", ["unit", "centred"])
def test_its_error_and_gradients_are_those_of_torchs_own_layers(shape, scaling):
    network = Autoencoder(shape, ControlRecipe(image_scaling=scaling))
    random = np.random.default_rng(0)
    images = torch.as_tensor(random.integers(0, 256, (3, *shape), np.uint8))
    code = torch.as_tensor(random.normal(0, 30, (3, 256)).astype(np.float32)).requires_grad_()
    maps = torch.nn.functional.silu(network.expand(code)).unflatten(1, (*network.grid, 32)).permute(0, 3, 1, 2)
    elu = torch.nn.ELU()
    painted = elu(network.paint(elu(network.enlarge(maps)))).permute(0, 2, 3, 1)[:, : shape[0], : shape[1]]
    painted = painted + (images / 255).mean((1, 2), keepdim=True) * (scaling == "centred")
    torch.testing.assert_close(network.respond(code, images, images)["output"], painted)
    wanted, found = 3 * (painted - images / 255).square().mean(), 3 * network.error(code, images)
    torch.testing.assert_close(found, wanted)
    inputs = code, network.paint.weight, network.paint.bias
    torch.testing.assert_close(torch.autograd.grad(found, inputs), torch.autograd.grad(wanted, inputs))


@pytest.mark.parametrize("side", [36, 41, 64, 84, 168])
def test_it_paints_frames_of_any_size(side):
    seen = {"image": np.zeros((2, side, side, 3), np.uint8), "vector": np.zeros((2, 8), np.float32)}
    assert capture(Autoencoder((side, side, 3), ControlRecipe()), seen, ["output"])["output"].shape == (
        2,
        side,
        side,
        3,
    )


@pytest.mark.parametrize("initialisation", ["paper", "orthogonal"])
@pytest.mark.parametrize("learner", BUILD)
def test_controls_start_from_the_agents_encoder(learner, initialisation):
    agent = Agent(SHAPE, 8, [3, 3, 2, 3], Recipe(seed=5, initialisation=initialisation))
    control = BUILD[learner](ControlRecipe(seed=5, initialisation=initialisation))
    torch.testing.assert_close(control.visual.state_dict(), agent.visual.state_dict(), atol=0, rtol=0)


def test_class_weights_and_their_loss_by_hand():
    labels = torch.tensor([[True], [False], [False], [False]])
    weights, logits = class_weights(labels.sum(0), len(labels)), torch.tensor([0.2, 0.8]).log().expand(4, 1, 2)
    torch.testing.assert_close(weights, torch.tensor([[4 / 6, 2]]))
    assert weighted_cross_entropy(logits, labels, weights).item() == pytest.approx(-(math.log(0.8) + math.log(0.2)) / 2)


def test_no_tower_is_on_both_sides_of_the_split():
    towers = np.arange(600) % 30
    training, held = split_by_episode(towers)
    assert len(held) == 60 and len(training) == 540 and not set(towers[training]) & set(towers[held])


def test_levelling_off_means_under_one_percent_in_the_last_passes():
    assert [levelled_off(losses, 2) for losses in ([1, 1], [1, 2, 0.98], [1, 0.995, 2], [1, 0.5, 0.6, 0.7])] == [
        0,
        0,
        1,
        1,
    ]


def test_each_control_learns_its_task():
    frames = stripes()
    painted, named, chosen = (answers(trained(learner, frames, epochs=6).result(), frames) for learner in BUILD)
    assert np.square(painted - frames.images / 255).mean() < 0.1 * (frames.images / 255).var(0).mean()
    np.testing.assert_array_equal(named > 0.5, frames.labels)
    np.testing.assert_array_equal(chosen[:, [1, 3]] > 0.5, frames.labels)


def test_training_stops_once_it_only_memorises_and_keeps_the_best_weights():
    noise = np.random.default_rng(1).integers(256, size=(400, *SHAPE), dtype=np.uint8)
    trainer = trained("classifier", stripes()._replace(images=noise), patience=2)
    assert trainer.summary()["levelled_off"] and min(trainer.validation) < trainer.validation[-1]
    trainer.network.load_state_dict(trainer.result().state_dict())
    assert trainer._validate() == pytest.approx(min(trainer.validation[:-1]))


def test_augmenting_mirrors_about_half_of_the_frames():
    images = torch.zeros((200, *SHAPE), dtype=torch.uint8)
    images[:, :, :18] = 255
    sides = augmented(images, np.random.default_rng(0))[:, 18, [3, 32], 0].round()
    assert (sides.sum(1) == 255).all() and 80 < (sides[:, 0] == 0).sum() < 120


def test_silencing_zeroes_only_those_units_of_a_copy():
    network, seen = BUILD["clone"](ControlRecipe()), {"image": stripes().images, "vector": stripes().vectors}
    after, before = (capture(each, seen)["layers/visual"] for each in (network.silenced([3, 200]), network))
    assert not after[:, [3, 200]].any() and before[:, [3, 200]].all()
    np.testing.assert_array_equal(np.delete(after, [3, 200], 1), np.delete(before, [3, 200], 1))
