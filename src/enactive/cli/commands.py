"""Each command's flags. A command imports its workflow only once its flags have been read."""

from pathlib import Path
from typing import Annotated

from tyro.conf import OmitArgPrefixes, Positional, arg

from enactive.workflows.presets import FRAMES, TOWERS, Device, Preset, RunConfig, TowerSettings

Config = Annotated[RunConfig, arg(name="")]


def study(
    preset: Positional[Preset] = "quick",
    *,
    out: Path,
    config: Config,
    frames: int = FRAMES,
    towers: int = TOWERS,
    device: Device = "auto",
    threads: int | None = None,
) -> None:
    """Train an agent, evaluate and record it, analyse its code, and write a report. Run it again to resume.

    Args:
        preset: The settings that the other flags change.
        out: A new folder, or the one that this command was stopped in.
        frames: Frames to record and analyse.
        towers: Unseen towers to evaluate in.
        device: Where the network runs.
        threads: CPU threads; all cores unless given.
    """
    from enactive.workflows.study import study

    print(study(out, preset, frames=frames, towers=towers, device=device, threads=threads, **dict(config)).resolve())


def train_agent(
    *, out: Path, preset: Preset = "quick", config: Config, device: Device = "auto", threads: int | None = None
) -> None:
    """Train a PPO agent in the tower. Run it again to resume.

    Args:
        out: A new folder, or the one that this command was stopped in.
        preset: The settings that the other flags change.
        device: Where the network runs.
        threads: CPU threads; all cores unless given.
    """
    from enactive.workflows.train import train_agent

    print(train_agent(out, preset, device=device, threads=threads, **dict(config)).resolve())


def evaluate(run: Positional[Path], towers: int = TOWERS, device: Device = "auto") -> None:
    """Print how high a trained agent climbs in unseen towers, beside its untrained network and a random policy.

    Args:
        run: The folder of a finished run.
        towers: Towers to play, one episode in each.
        device: Where the network runs.
    """
    from enactive.workflows.evaluate import evaluate

    print(evaluate(run, towers, device=device)["performance"].to_string(index=False, float_format="{:.2f}".format))


def record(run: Positional[Path], out: Path, frames: int = FRAMES, device: Device = "auto") -> None:
    """Record a trained agent in unseen towers, with its activations and those of its untrained network.

    Args:
        run: The folder of a finished run.
        out: A new HDF5 file.
        frames: Frames to record.
        device: Where the network runs.
    """
    from enactive.workflows.record import record

    print(record(run, out, frames, device=device).resolve())


def analyze(files: Positional[tuple[Path, ...]], out: Path, labels: Path | None = None) -> None:
    """Analyse recordings or .npy activations, and write tables, figures and a report.

    Args:
        files: Recordings, or arrays of frames by units.
        out: A new folder, or the one that these files were analysed into.
        labels: A CSV table with a row for each frame of the .npy files.
    """
    from enactive.workflows.analyze import REPORT, analyze

    analyze(files, out, labels)
    print((out / REPORT).resolve())


def report(folder: Positional[Path]) -> None:
    """Build the report of a study or an analysis again from its tables.

    Args:
        folder: The folder of a study or an analysis.
    """
    from enactive.workflows.report import report

    print(report(folder).resolve())


def play(tower: OmitArgPrefixes[TowerSettings], size: int = 768) -> None:
    """Play the tower in a window: W, A, S and D move, K and L turn, space jumps.

    Args:
        size: The window's side in pixels.
    """
    from enactive.workflows.play import play

    print(f"Reached floor {play(size, **dict(tower))['current_floor']}")
