import numpy as np
import pytest
import torch
from torch.nn import functional

from enactive.learning.agent import Agent, Normaliser
from enactive.learning.config import Recipe
from enactive.learning.player import Player
from enactive.learning.weights import load_weights, read_tensors, write_tensors

BRANCHES = [3, 3, 2, 3]


def small(**changes):
    return Agent((36, 44, 3), 8, BRANCHES, Recipe(**changes))


def observations(count=5):
    random = np.random.default_rng(0)
    images = random.integers(40, 200, (count, 36, 44, 3), np.uint8)
    return {"image": images, "vector": random.normal(size=(count, 8)).astype(np.float32)}


def see(agent, observation):
    return Player(agent, len(observation["image"])).see(observation)


def test_the_published_shapes_and_spreads():
    agent = Agent((168, 168, 3), 8, BRANCHES, Recipe())
    assert agent.visual.dense[0].weight.shape == (256, 11552)
    assert agent.policy.weight.shape == (11, 512) and agent.policy.bias is None
    cut = 0.8796  # The deviation of a standard normal that is cut at two.
    for layer, sigma in ((agent.visual.dense[0], 0.01061), (agent.visual.dense[2], 0.07126), (agent.policy, 0.005039)):
        assert layer.weight.std().item() == pytest.approx(cut * sigma, rel=0.03)


@pytest.mark.parametrize("scaling", ["unit", "centred", "opponent"])
def test_the_visual_code_matches_a_plain_computation(scaling):
    agent, seen = small(image_scaling=scaling), observations()
    before = seen["image"].copy()
    x = torch.tensor(before / 255, dtype=torch.float32).permute(0, 3, 1, 2).contiguous()
    x = 6 * (x - x.mean((2, 3), keepdim=True)) if scaling != "unit" else x
    if scaling == "opponent":
        brightness = x.mean(1, keepdim=True)
        x = 3 * (x - brightness) + 0.2 * brightness
    for layer, stride in ((agent.visual.first, 4), (agent.visual.second, 2)):
        x = functional.elu(functional.conv2d(x, layer.weight, layer.bias, stride))
    x = x.permute(0, 2, 3, 1).flatten(1)
    for layer in agent.visual.dense[::2]:
        x = x @ layer.weight.T + layer.bias
        x = x * x.sigmoid()
    torch.testing.assert_close(see(agent, seen).visual, x.detach(), atol=1e-5, rtol=1e-4)
    as_on_a_gpu = agent.visual(torch.from_numpy(seen["image"]).float())  # Floats go through PyTorch's convolutions.
    torch.testing.assert_close(as_on_a_gpu, x, atol=1e-5, rtol=1e-4)
    np.testing.assert_array_equal(seen["image"], before)


def test_images_of_another_kind_never_reach_the_unchecked_kernels():
    with pytest.raises(RuntimeError, match="3 channels"):
        small().visual(torch.zeros((1, 36, 44, 4), dtype=torch.uint8))
    images = torch.from_numpy(observations()["image"])
    torch.testing.assert_close(small().double().visual(images).float(), small().visual(images))


def test_the_normaliser_matches_whole_sample_statistics():
    samples, normaliser = np.random.default_rng(0).normal(3, 2, (50, 2)).astype(np.float32), Normaliser(2)
    for part in np.split(samples, [1, 20]):
        normaliser.update(torch.from_numpy(part))
    expected = (samples - samples.mean(0)) / np.sqrt((1 + 50 * samples.var(0)) / 51)
    np.testing.assert_allclose(normaliser(torch.from_numpy(samples)), expected, atol=1e-5)
    assert normaliser(torch.tensor([1e6, -1e6])).tolist() == [5, -5]


def test_actions_are_drawn_at_their_probabilities():
    shares = [0.7, 0.2, 0.1, 0.1, 0.1, 0.8, 0.25, 0.75, 0.5, 0.5, 0.0]
    actions = small().sample(torch.tensor(shares).log().expand(20_000, -1), np.random.default_rng(0))
    found = [np.bincount(actions[:, branch], minlength=size) / 20_000 for branch, size in enumerate(BRANCHES)]
    np.testing.assert_allclose(np.concatenate(found), shares, atol=0.015)


def test_the_seed_alone_fixes_the_first_weights():
    state = torch.get_rng_state()
    first, again, other = (see(small(seed=seed), observations()).visual for seed in (1, 1, 2))
    assert torch.equal(first, again) and not torch.equal(first, other)
    assert torch.equal(torch.get_rng_state(), state)


def test_weight_files_are_checked(tmp_path):
    path, target = tmp_path / "weights.safetensors", small(seed=2)
    write_tensors(path, small(seed=1).state_dict(), {"step": 7})
    tensors, about = read_tensors(path)
    load_weights(target, tensors, path)
    assert about == {"version": 1, "step": 7}
    assert torch.equal(see(target, observations()).values, see(small(seed=1), observations()).values)
    with pytest.raises(ValueError, match="another network"):
        load_weights(Agent((64, 64, 3), 8, BRANCHES, Recipe()), tensors, path)
    write_tensors(path, target.state_dict(), {"version": 2})
    with pytest.raises(ValueError, match="format version 2"):
        read_tensors(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="damaged"):
        read_tensors(path)
