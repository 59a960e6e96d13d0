import numpy as np
import pytest
from scipy.stats import ttest_1samp

from enactive.analysis.values import stage_outcomes, value_around_exits, value_by_outcome, value_changes


def test_values_around_exits_stay_inside_the_episode():
    values, episode = np.array([1.0, 2, 3, 10, 20, 30]), np.array([0, 0, 0, 1, 1, 1])
    table = value_around_exits(values, np.isin(np.arange(6), [2, 4]), episode)
    assert table[["lag", "exits", "mean"]].to_numpy().tolist() == [[-2, 1, 1], [-1, 2, 6], [0, 2, 11.5], [1, 1, 30]]


def test_changes_by_hand():
    # Floors of 20 frames on which the value climbs by 1, 2, -1 and 4 a frame. The approach compares steps 15..19 with
    # steps 4..8, which are 11 apart. The last exit has no frames after it.
    slopes, step = np.array([1, 2, -1, 4]), np.arange(80) % 20
    table = value_changes(slopes.repeat(20) * step, step == 19, np.zeros(80)).set_index("phase")
    low, high = ttest_1samp(11 * slopes, 0).confidence_interval()
    assert table.loc["approach"].tolist()[:5] == pytest.approx([4, 3, 16.5, low, high])
    assert table.loc["after", ["exits", "change"]].tolist() == pytest.approx(
        [3, np.mean(2 * slopes[1:] - 17 * slopes[:3])]
    )


@pytest.mark.parametrize("exit_frames", [[], [3], [30]])
def test_too_few_exits_give_a_stated_result(exit_frames):
    exits = np.isin(np.arange(40), exit_frames)
    table = value_changes(np.arange(40.0), exits, np.zeros(40))
    assert set(table["status"]) == {"fewer than two exits"}
    assert table.notna().all(axis=None)
    assert value_around_exits(np.arange(40.0), exits, np.zeros(40)).notna().all(axis=None)


def test_a_floor_is_failed_only_if_the_game_ends_on_it_without_an_exit():
    rows = np.array(
        [  # floor, exit, terminated, episode
            [0, 0, 0, 0],
            [0, 1, 0, 0],
            [1, 0, 0, 0],
            [1, 0, 1, 0],
            [1, 1, 1, 1],  # The top floor's exit ends the game too.
            [0, 0, 0, 2],  # Truncated.
            [0, 0, 0, 3],  # The recording ends.
        ]
    )
    outcomes = stage_outcomes(rows[:, 0], rows[:, 1] > 0, rows[:, 2] > 0, rows[:, 3])
    assert outcomes.tolist() == ["finished", "finished", "failed", "failed", "finished", "cut short", "cut short"]
    table = value_by_outcome(np.arange(7.0), outcomes)
    assert table.to_numpy().tolist() == [["cut short", 2, 5.5], ["failed", 2, 2.5], ["finished", 3, 5 / 3]]
