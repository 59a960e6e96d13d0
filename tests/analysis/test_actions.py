import numpy as np

from enactive.analysis.actions import action_classes, action_combinations, action_frequencies

BRANCHES = {"move": ["none", "forward", "back"], "jump": ["no", "yes"]}


def test_frequencies_include_options_never_chosen():
    table = action_frequencies(np.array([[1, 0], [1, 1], [0, 0], [1, 0]]), BRANCHES)
    assert table["option"].tolist() == ["none", "forward", "back", "no", "yes"]
    assert table["share"].tolist() == [0.25, 0.75, 0, 0.75, 0.25]


def test_classes_are_the_five_commonest_and_the_rest():
    actions = np.array([[2, 1]] + [[1, 1]] * 2 + [[1, 0]] * 3 + [[2, 0], [0, 1], [0, 0]])
    table, rows = action_combinations(actions, BRANCHES)
    names = ["move forward", "move forward + jump", "no action", "jump", "move back"]
    assert table["combination"].tolist() == [*names, "move back + jump"]
    assert table["frames"].tolist() == [3, 2, 1, 1, 1, 1]
    assert rows.tolist() == [5, 1, 1, 0, 0, 0, 4, 3, 2]
    classes = action_classes(actions, BRANCHES)
    assert list(classes) == table["action"].tolist() == [*names, "all others"]
    assert np.argmax(list(classes.values()), axis=0).tolist() == rows.tolist()


def test_one_action_leaves_the_rest_empty():
    classes = action_classes(np.ones((3, 2), int), BRANCHES)
    assert {name: own.sum() for name, own in classes.items()} == {"move forward + jump": 3, "all others": 0}
