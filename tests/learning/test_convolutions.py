"""The CPU's kernels against PyTorch's own convolutions in float64."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch.nn.functional import conv2d, elu

from enactive.learning.convolutions.arithmetic import HAS_BFLOAT16
from enactive.learning.convolutions.layers import convolve_on_cpu
from enactive.learning.hardware import using_threads

MIXED = pytest.param(True, marks=pytest.mark.skipif(not HAS_BFLOAT16, reason="no bfloat16 instructions"))
SHAPES = [(5, 36, 36, 3), (1, 20, 20, 1), (2, 43, 61, 3), (3, 37, 50, 4), (11, 64, 64, 3), (3, 168, 168, 3)]


def example(shape):
    generator = torch.Generator().manual_seed(0)
    images = torch.randint(256, shape, generator=generator, dtype=torch.uint8)
    spreads = {(16, shape[3], 8, 8): 1e-3, (16,): 0.5, (32, 16, 4, 4): 0.06, (32,): 0.5}
    return images, [
        (spread * torch.randn(size, generator=generator)).requires_grad_() for size, spread in spreads.items()
    ]


def plain(images, centred, first, first_bias, second, second_bias):
    pixels = images.double().permute(0, 3, 1, 2)
    pixels = pixels - centred * pixels.mean((2, 3), keepdim=True)
    hidden = elu(conv2d(pixels, first.double(), first_bias.double(), 4))
    return elu(conv2d(hidden, second.double(), second_bias.double(), 2)).permute(0, 2, 3, 1)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("mixed", [False, MIXED])
@pytest.mark.parametrize(("centred", "threads"), [(True, 1), (False, 2)])
def test_outputs_and_gradients(shape, mixed, centred, threads):
    images, weights = example(shape)
    expected = plain(images, centred, *weights)
    slopes = torch.randn(expected.shape, generator=torch.Generator().manual_seed(1))
    with using_threads(threads):
        with torch.autocast("cpu", enabled=mixed):
            found = convolve_on_cpu(images, centred, *weights)
        ours, theirs = ([each, *torch.autograd.grad((each * slopes).sum(), weights)] for each in (found, expected))
        assert torch.get_num_threads() == threads
    assert found.dtype == (torch.bfloat16 if mixed else torch.float32)
    for own, other in zip(ours, theirs, strict=True):
        assert own.shape == other.shape
        assert (own - other).abs().max() < (2e-2 if mixed else 1e-5) * other.abs().max()


def test_an_image_gives_the_same_output_in_any_batch():
    images, weights = example((9, 64, 64, 3))
    alone = torch.cat([convolve_on_cpu(image[None], True, *weights) for image in images])
    assert torch.equal(convolve_on_cpu(images, True, *weights), alone)
    assert convolve_on_cpu(images[:0], True, *weights).shape == (0, 6, 6, 32)


def test_elu_holds_at_the_extremes():
    images, (first, first_bias, second, _) = example((1, 20, 20, 1))
    bias = torch.tensor([-1e30, -100, -20, -1, -1e-6, 0, 1e-6, 1e30, np.nan, *np.linspace(-19, 3, 23)]).float()
    found = convolve_on_cpu(images, False, first, first_bias, 0 * second, bias)
    torch.testing.assert_close(found.flatten(), elu(bias), rtol=1e-6, atol=0, equal_nan=True)


def test_a_processor_with_narrow_vectors():
    capped = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q", __file__, "-k", "gradients and True-1"],
        env=capped,
        check=True,
        timeout=300,
    )
