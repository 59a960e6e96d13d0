import pytest

from enactive.report.figures.style import short


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("agent", ["agent"]),
        ("step_size-learning_rate=0.001", ["step_size-", "learning_rate=0.001"]),
        ("a_network_with_a_rather_long_name", ["a_network_", "with_a_rather_long_name"]),
        ("x" * 30, ["x" * 26, "x" * 4]),
        ("a" * 40 + "b" * 40, ["a" * 25 + "…", "b" * 26]),
    ],
)
def test_a_long_name_breaks_between_words_where_it_can(name, lines):
    assert short(name).split("\n") == lines
