"""Each learner's steps a second on a GPU, beside the same machine's CPU: python benchmarks/gpu.py [--seconds 3]

The first updates, in which kernels are compiled, are not timed.
"""

import argparse
import time

from enactive.learning.hardware import keep_freed_memory
from enactive.workflows.presets import configure
from enactive.workflows.train import agent_trainer

WARM_UPDATES = 3
CASES = {
    "quick, 64 px": ("quick", {}),
    "the same with 256 worlds": ("quick", {"envs": 256, "minibatch": 1024}),
    "quick, curious": ("quick", {"motive": "curiosity"}),
    "quick, with memory": ("quick", {"memory": 128}),
    "paper, 168 px": ("paper", {}),
    "paper, curious": ("paper", {"motive": "curiosity"}),
}


def rate(preset: str, changes: dict, device: str, seconds: float) -> float:
    trainer = agent_trainer(configure(preset, changes), device)
    for _ in range(WARM_UPDATES):
        trainer.advance()
    step, start = trainer.step, time.perf_counter()
    while time.perf_counter() - start < seconds:
        trainer.advance()
    return (trainer.step - step) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--devices", nargs="+", default=["cuda", "cpu"])
    options = parser.parse_args()
    keep_freed_memory()
    print("| steps/s |", " | ".join(options.devices), "|\n|---|" + "---|" * len(options.devices))
    for name, case in CASES.items():
        rates = (f"{rate(*case, device, options.seconds):,.0f}" for device in options.devices)
        print(f"| {name} |", " | ".join(rates), "|", flush=True)


if __name__ == "__main__":
    main()
