"""What curiosity alone achieves: python benchmarks/curiosity.py FOLDER STEPS [THREADS [FIELD=VALUE...]]

The quick preset with no reward from the tower, then 100 unseen towers. The run is left in FOLDER.
"""

import sys

import pandas as pd

from enactive.workflows.evaluate import evaluate
from enactive.workflows.train import train_agent

if __name__ == "__main__":
    folder, steps, *rest = sys.argv[1:] if len(sys.argv) > 2 else sys.exit(__doc__)
    threads, changes = int(rest[0]) if rest else None, dict(each.split("=") for each in rest[1:])
    run = train_agent(folder, motive="curiosity", steps=int(steps), device="cpu", threads=threads, **changes)
    last = pd.read_csv(run / "metrics.csv").iloc[-1]
    print(f"{last['seconds'] / 60:.1f} minutes; {last['active_fraction']:.1%} of units active")
    print(evaluate(run, device="cpu")["performance"].round(2).to_string(index=False))
