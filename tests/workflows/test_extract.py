import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

from enactive.data.recording import Recording
from enactive.data.sources import read_recording
from enactive.workflows.extract import extract
from enactive.workflows.stimuli import stimuli


@pytest.fixture
def network():
    torch.manual_seed(0)
    shared = nn.Tanh()
    return nn.Sequential(
        *(nn.Conv2d(3, 5, 5, 3), nn.BatchNorm2d(5), nn.ReLU(inplace=True), nn.Dropout(), shared),
        *(nn.Flatten(), nn.Linear(80, 7), shared),
    )


@pytest.fixture
def recording(make_recording, tmp_path):
    return make_recording(tmp_path / "run.h5")


@pytest.fixture
def pictures(tmp_path):
    """Six red images and six blue ones of several kinds, one of which is in both folders."""
    for concept, colour in (("Red Things", (200, 0, 0)), ("blue", (0, 0, 200))):
        (tmp_path / "set" / concept / "more").mkdir(parents=True)
        for number, name in enumerate(["a.png", "b.JPG", "c.bmp", "more/d.png", "e.webp", "f.tiff"]):
            Image.new("RGB", (50 + number, 40), colour).save(tmp_path / "set" / concept / name)
        for stray in ("._a.png", "notes.txt"):
            (tmp_path / "set" / concept / stray).write_text("not an image")
    (tmp_path / "set" / "blue" / "z.png").write_bytes((tmp_path / "set" / "Red Things" / "a.png").read_bytes())
    return tmp_path / "set"


@pytest.mark.parametrize("batch_size", [1, 7, 500])
def test_each_layer_is_what_the_module_computes_at_any_batch_size(network, recording, tmp_path, batch_size):
    layers, pool = ["0", "1", "2", "3", "6"], {"0": "flatten", "1": "max", "3": 2}
    out = extract(network, layers, recording, tmp_path / "out.h5", name="mine", pool=pool, batch_size=batch_size)
    assert network.training and not network[1].running_mean.any()
    with Recording(recording) as stored, torch.no_grad():
        images = torch.as_tensor(stored["images"][:]).permute(0, 3, 1, 2) / 255
        first, second, third, last = (network.eval()[:end](images).numpy() for end in (1, 2, 3, 7))
    quarters = third.reshape(-1, 5, 2, 2, 2, 2).mean((3, 5))
    wanted = first, second.max((2, 3)), third.mean((2, 3)), quarters, last
    agent, mine, _ = read_recording(out).networks
    assert (agent.name, mine.name, mine.layer) == ("agent", "mine", "6")
    for layer, code in zip(layers, wanted, strict=True):
        np.testing.assert_allclose(mine.layers[layer], code.reshape(240, -1), atol=1e-6)


def test_prepare_gives_keywords_and_tokens_are_pooled(recording, tmp_path):
    class Tokens(nn.Module):
        def forward(self, *, rows):
            return {"hidden": rows}, "more"

    options = {"prepare": lambda seen: {"rows": seen["image"][..., 0].astype(float)}, "pool": "first"}
    with Recording(extract(Tokens(), "output", recording, tmp_path / "out.h5", **options)) as stored:
        assert np.array_equal(stored["networks/Tokens/layers/output"], stored["images"][:, 0, :, 0])


@pytest.mark.parametrize(
    ("layers", "options", "message"),
    [
        (["conv"], {}, "no layer 'conv'. The layers are output, 0, 1, 2, 3, 4, 5, 6, 7"),
        (["4"], {}, "'4' ran 2 times"),
        (["0"], {"pool": "sum"}, "pool is 'sum'"),
        (["0"], {"name": "agent"}, "'agent' is taken"),
        (["0"], {"name": "a/b"}, "no slash"),
        (["0"], {"pool": lambda maps: maps / 0}, "layer '0', in the batch that begins at frame 0, holds"),
    ],
)
def test_a_refusal_leaves_no_file_and_no_hook(network, recording, tmp_path, layers, options, message):
    with pytest.raises(ValueError, match=message):
        extract(network, layers, recording, tmp_path / "out.h5", **options)
    assert [path.name for path in tmp_path.iterdir()] == ["run.h5"]
    assert not any(layer._forward_hooks for layer in network)


def test_a_folder_of_images_is_a_stimulus_set(pictures, small_study, tmp_path):
    source = read_recording(extract(nn.Identity(), "output", pictures, tmp_path / "own.h5", image_size=32))
    red = source.networks[0].code[:, 0] > 0.7
    assert source.behaviour is None and np.array_equal(source.labels["red_things"], red) and red.sum() == 6
    assert (source.labels["blue"].sum(), source.frames) == (7, 12)
    ours = read_recording(stimuli(small_study[0] / "runs" / "classifier-seed4", tmp_path / "ours.h5", images=pictures))
    assert [network.code.shape for network in ours.networks] == [
        (12, 256)
    ] * 2 and ours.labels.keys() == source.labels.keys()
    (pictures / "blue" / "broken.png").write_text("no")
    with pytest.raises(ValueError, match=r"broken\.png is not a readable image"):
        extract(nn.Identity(), "output", pictures, tmp_path / "again.h5")


@pytest.mark.slow
def test_a_stable_baselines_policy(small_study, tmp_path):
    import gymnasium
    from stable_baselines3 import PPO

    policy = PPO("MultiInputPolicy", gymnasium.make("enactive/Tower-v0", image_size=36), seed=0).policy
    layers = ["features_extractor.extractors.image.cnn.1", "value_net", "mlp_extractor.policy_net"]
    out = extract(policy, layers, small_study[0] / "recordings" / "agent-seed4.h5", tmp_path / "out.h5", name="sb3")
    with Recording(out) as stored, torch.no_grad():
        seen, _ = policy.obs_to_tensor({"image": stored["images"][:50], "vector": stored["vectors"][:50]})
        np.testing.assert_allclose(stored["networks/sb3/layers/value_net"][:50], policy.predict_values(seen), atol=1e-5)
        assert stored[f"networks/sb3/layers/{layers[0]}"].shape == (700, 32)
