"""How many times as long as planned this computer takes to train, from a few seconds of a study's own agent."""

from contextlib import closing

from enactive.learning.hardware import keep_freed_memory, using_threads
from enactive.workflows.presets import Device, RunConfig
from enactive.workflows.replication.jobs import step_seconds
from enactive.workflows.replication.plan import AGENT, Plan
from enactive.workflows.train import agent_trainer

TIMED = 2.0  # Seconds.
HARMLESS = {"learning_rate": 1e-9}  # A recipe that diverges must fail in its own job, and stop no other.


def measure_pace(plan: Plan, device: Device) -> float:
    """On one thread, as a job runs."""
    config = plan.conditions[AGENT].config
    assert isinstance(config, RunConfig)
    keep_freed_memory()
    with using_threads(1):
        trainer = agent_trainer(config.changed(HARMLESS), device, 1)
        with closing(trainer.collector.envs):
            first = trainer.advance()  # Mostly compiling.
            while trainer.seconds - first["seconds"] < TIMED:
                trainer.advance()
    return (trainer.seconds - first["seconds"]) / (trainer.step - first["step"]) / step_seconds(config)
