"""Accuracy and time of a concept evaluation: python benchmarks/concepts.py LABELS.csv CODE.npy...

Six methods from five examples, 100 repeats, on one thread; then the same with every sweep.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from enactive.analysis.concepts import concept_tables, plan
from enactive.data.labels import read_labels


def measure(code, labels, protocol):
    seconds = {}
    for name, sweep in (("seconds", False), ("with sweeps", True)):
        start = time.perf_counter()
        splits, _ = plan(labels, np.arange(len(code)), protocol, 100)
        means = concept_tables(code, labels, splits, published=protocol == "published", sweep=sweep)["concept_means"]
        seconds[name] = time.perf_counter() - start
    return dict(100 * means[means["examples"] == 5].set_index("method")["accuracy"]) | seconds


if __name__ == "__main__":
    table, *files = map(Path, sys.argv[1:] or sys.exit(__doc__))
    labels = read_labels(table).labels
    with threadpool_limits(1):
        rows = {
            (protocol, path.stem): measure(np.load(path), labels, protocol)
            for protocol in ("published", "held-out")
            for path in files
        }
    print(pd.DataFrame(rows).T.round(1).to_string())
