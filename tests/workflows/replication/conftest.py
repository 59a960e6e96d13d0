import pytest

TINY = """
frames = 300
towers = 2
per_label = 10

[settings]
image_size = 36
envs = 8
horizon = 16
minibatch = 64
steps = {steps}

[watchers]
frames = 200
envs = 12
steps = 256
"""


@pytest.fixture
def tiny_plan(tmp_path):
    """Writes a plan whose runs are too short to learn anything. `first` goes above its tables, and `last` below."""

    def write(first, last="", steps=512):
        (tmp_path / "study.toml").write_text(first + TINY.format(steps=steps) + last, encoding="utf-8")
        return tmp_path / "study.toml"

    return write
