"""How the prototype's one setting is chosen: python benchmarks/prototype_setting.py STIMULI.h5

Held-out accuracy from five examples for each setting of a grid, averaged over all networks and concepts of the file.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd

from enactive.analysis.concepts import USUAL, splits
from enactive.analysis.prototypes import Prototypes, Setting
from enactive.data.inputs import read_sources

SPLITS, DRAWS, QUANTILES = 3, 30, (0.6, 0.65, 0.7, 0.75)


def accuracies(code, labels, split, setting):
    space = Prototypes(code[split.known], setting)
    known, tested = space.place(code[split.known]), space.place(code[split.tested])
    for shown, quantile in product(labels.values(), QUANTILES):
        space.setting = setting._replace(quantile=quantile)
        examples = np.random.default_rng(0).choice(np.flatnonzero(shown[split.known]), (DRAWS, USUAL))
        centres, thresholds = space.concepts(known[examples])
        right = (centres @ tested.T > thresholds[:, None]) == (truth := shown[split.tested])
        yield space.setting._asdict() | {"accuracy": (right[:, truth].mean() + right[:, ~truth].mean()) / 2}


if __name__ == "__main__":
    (source,) = read_sources(sys.argv[1:2] or sys.exit(__doc__))
    labels = {name: shown for name, shown in source.labels.items() if name != "no_door"}
    grid = [Setting(*values) for values in product((0.2, 0.5, 1, 3), (10, 20, 40), (0, 1, 2, 3))]
    grid = [setting for setting in grid if setting.rounds or setting.neighbours == 10]
    jobs = product(source.networks, splits(labels, source.towers, SPLITS)[0], grid)
    rows = [row for network, split, setting in jobs for row in accuracies(network.code, labels, split, setting)]
    means = pd.DataFrame(rows).groupby(list(Setting._fields))["accuracy"].mean().sort_values(ascending=False)
    print(means.head(5).round(4).to_string(), f"\nBest with no rounds: {means.xs(0, level='rounds').max():.4f}")
