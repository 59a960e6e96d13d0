import numpy as np
import pytest
from sklearn.manifold import TSNE, trustworthiness

from enactive.analysis.codes import sample_frames
from enactive.analysis.embedding import tsne

RANDOM = np.random.default_rng(0)
CODE = 4 * RANDOM.normal(size=(4, 12))[np.arange(240) % 4] + RANDOM.normal(size=(240, 12))


def test_the_map_keeps_neighbours_as_well_as_scikit_learns_and_repeats():
    faint = (CODE * 1e-30).astype(np.float32)
    ours = tsne(faint)
    theirs = TSNE(perplexity=70, method="exact", max_iter=400, random_state=0).fit_transform(CODE)
    assert trustworthiness(CODE, ours[["x", "y"]].to_numpy()) > trustworthiness(CODE, theirs) - 0.01
    assert ours.equals(tsne(faint))


@pytest.mark.parametrize("code", [CODE[:10], CODE[:40, :1], CODE[[0] * 60 + [1]]], ids=["few", "one unit", "repeats"])
def test_awkward_codes_are_mapped(code):
    table = tsne(code)
    assert np.isfinite(table[["x", "y"]]).all(axis=None)
    assert set(table["status"]) == {"ok"}


@pytest.mark.parametrize(
    ("code", "status"), [(CODE[[0] * 20], "the code is constant"), (CODE[:9], "fewer than 10 frames")]
)
def test_with_nothing_to_map_all_frames_lie_at_the_origin(code, status):
    assert tsne(code)[["x", "y", "status"]].drop_duplicates().to_numpy().tolist() == [[0, 0, status]]


def test_a_long_run_is_sampled_from_end_to_end():
    assert sample_frames(30).tolist() == list(range(30))
    frames = sample_frames(40_000)
    assert len(frames) == 4_000
    assert (np.diff(frames) > 0).all()
    assert np.histogram(frames, bins=4, range=(0, 40_000))[0].min() > 900
