"""Train an agent and play 100 unseen towers from floor 0: python benchmarks/climbing.py FOLDER [FLAG...]

The flags are those of `enactive train agent`. The run is left in FOLDER, and a finished one is only evaluated.
"""

import sys

import pandas as pd

from enactive.cli.main import main
from enactive.workflows.evaluate import evaluate

if __name__ == "__main__":
    folder, *flags = sys.argv[1:] or sys.exit(__doc__)
    main(["train", "agent", "--out", folder, *flags])
    log = pd.read_csv(f"{folder}/metrics.csv")
    print(f"{log['seconds'].iloc[-1] / 60:.1f} minutes; {log['active_fraction'].iloc[-1]:.1%} of units active")
    print("floor in each tenth of training:", *log.groupby(10 * log.index // len(log))["mean_floor"].mean().round(1))
    print(evaluate(folder)["performance"].round(2).to_string(index=False))
