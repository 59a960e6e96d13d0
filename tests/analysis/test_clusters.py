import numpy as np
import pytest
from scipy.spatial.distance import cdist

from enactive.analysis import clusters as module
from enactive.analysis.clusters import choice_of_k, cluster_examples, cluster_sizes, k_means
from enactive.analysis.codes import sample_frames

RANDOM = np.random.default_rng(0)
BLOB = RANDOM.permutation(np.repeat([0, 1, 2], [90, 60, 30]))
CODE = 10 * np.eye(8)[BLOB] + RANDOM.normal(size=(180, 8))


@pytest.mark.parametrize("code", [CODE, (CODE * 1e-30).astype(np.float32), (CODE / 100 + 1e3).astype(np.float32)])
def test_planted_clusters_are_found_at_any_scale_and_numbered_by_size(code):
    assert k_means(code, [3])[3].tolist() == BLOB.tolist()


def test_centres_from_a_sample_place_every_frame(monkeypatch):
    monkeypatch.setattr(module, "sample_frames", lambda frames: sample_frames(frames, 40))
    assert k_means(CODE, [3])[3].tolist() == BLOB.tolist()


def test_the_silhouette_peaks_at_the_planted_k_and_matches_its_definition():
    table = choice_of_k(CODE, k_means(CODE, range(2, 7))).set_index("k")
    assert table["silhouette"].idxmax() == 3
    scores = []
    for distances, own in zip(cdist(CODE, CODE), BLOB, strict=True):
        inside = distances[own == BLOB].sum() / ((own == BLOB).sum() - 1)
        nearest = min(distances[other == BLOB].mean() for other in range(3) if other != own)
        scores.append((nearest - inside) / max(nearest, inside))
    centres = np.array([CODE[blob == BLOB].mean(axis=0) for blob in range(3)])
    within = ((CODE - centres[BLOB]) ** 2).sum() / ((CODE - CODE.mean(axis=0)) ** 2).sum()
    assert table.loc[3, ["silhouette", "within_variance"]].tolist() == pytest.approx(
        [np.mean(scores), within], rel=1e-4
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("code", "sizes", "status"),
    [
        (np.full((9, 4), 0.1), [9, 0, 0, 0], "the code is constant"),
        (np.eye(2)[[0, 1, 1] * 3], [6, 3, 0, 0], "too few distinct frames"),
        (np.eye(4), [1, 1, 1, 1], "too few distinct frames"),
    ],
)
def test_too_few_distinct_frames_give_a_stated_result(code, sizes, status):
    found = k_means(code, [4])
    assert cluster_sizes(found[4], 4)["frames"].tolist() == sizes
    assert choice_of_k(code, found)[["silhouette", "status"]].iloc[0].tolist() == [0, status]


def test_examples_are_central_and_apart_in_time():
    # The centre of 0..100 is 50. Frames 31..69 are then too near it in time, which leaves 30 and 70, then 10 and 90.
    frames = cluster_examples(np.arange(101.0)[:, None], np.zeros(101, int))["frame"].tolist()
    assert (frames[0], sorted(frames[1:3]), sorted(frames[3:])) == (50, [30, 70], [10, 90])
