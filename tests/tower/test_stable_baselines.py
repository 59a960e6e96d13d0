import runpy
from pathlib import Path

import gymnasium
import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("keywords", [{}, {"retro": True}, {"retro": True, "greyscale": True}])
@pytest.mark.filterwarnings("error::UserWarning")
def test_its_env_checker_passes(keywords):
    from stable_baselines3.common.env_checker import check_env

    check_env(gymnasium.make("enactive/Tower-v0", **keywords))


def test_the_example_learns():
    before, after = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "stable_baselines.py"))["main"]()
    assert after > before + 0.5
