"""Each command's flags. A command imports its workflow only once its flags have been read."""

import signal
from pathlib import Path
from typing import Annotated, Literal

from tyro.conf import FlagCreatePairsOff, OmitArgPrefixes, Positional, Suppress, arg

from enactive.workflows.presets import (
    BLOCK_TRIALS,
    FRAMES,
    PER_LABEL,
    REPEATS,
    TOWERS,
    Control,
    ControlConfig,
    Device,
    Learner,
    Preset,
    Protocol,
    RunConfig,
    Single,
    TowerSettings,
)

Config = Annotated[RunConfig, arg(name="")]
Switch = FlagCreatePairsOff[bool]


def study(
    preset: Positional[Single] = "quick",
    *,
    out: Path,
    config: Config,
    learners: tuple[Learner, ...] | None = None,
    control_frames: int | None = None,
    control_steps: int | None = None,
    frames: int = FRAMES,
    towers: int = TOWERS,
    per_label: int = PER_LABEL,
    device: Device = "auto",
    threads: int | None = None,
) -> None:
    """Train an agent and its controls, compare their codes, and write a report. Run it again to resume.

    For many seeds and conditions, give `standard` or a TOML file in place of the preset, and see its --help.

    Args:
        preset: The settings that the other flags change.
        out: A new folder, or the one that this command was stopped in.
        learners: What to train beside the agent; the preset's unless given.
        control_frames: Frames to collect for the controls; the preset's unless given.
        control_steps: Frames that each control learns from at most; the preset's unless given.
        frames: Frames to record and analyse.
        towers: Unseen towers or episodes to evaluate in.
        per_label: Stimuli to choose for each label.
        device: Where the networks run.
        threads: CPU threads; all cores unless given.
    """
    from enactive.workflows.study import study

    controls = {
        name: value for name, value in (("frames", control_frames), ("steps", control_steps)) if value is not None
    }
    sizes = {"frames": frames, "towers": towers, "per_label": per_label}
    print(
        study(
            out, preset, learners=learners, controls=controls, device=device, threads=threads, **sizes, **dict(config)
        ).resolve()
    )


def replicate(
    plan: Positional[str],
    *,
    out: Path,
    jobs: int | None = None,
    device: Device = "auto",
    slurm: bool = False,
    dry_run: bool = False,
) -> None:
    """Run many conditions and seeds, and judge the published claims. Run it again to resume, or after adding some.

    Args:
        plan: `standard`, or a TOML file (docs/studies.md).
        out: A new folder, or one that this study was run in before.
        jobs: Jobs at a time, each on one core; all cores unless given.
        device: Where the networks run.
        slurm: Send the jobs to the Slurm cluster that this computer belongs to.
        dry_run: Only say what would run, and about how long that would take.
    """
    from enactive.workflows.replication.study import replicate

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that `kill` stops the jobs too, as Ctrl-C does.
    if page := replicate(plan, out, jobs=jobs, device=device, slurm=slurm, dry_run=dry_run):
        print(page)


def train_agent(
    *, out: Path, preset: Preset = "quick", config: Config, device: Device = "auto", threads: int | None = None
) -> None:
    """Train a PPO agent, in the tower or in your own environment. Run it again to resume.

    Args:
        out: A new folder, or the one that this command was stopped in.
        preset: The settings that the other flags change.
        device: Where the network runs.
        threads: CPU threads; all cores unless given.
    """
    from enactive.workflows.train import train_agent

    print(train_agent(out, preset, device=device, threads=threads, **dict(config)).resolve())


def train_control(
    learner: Annotated[Control, Suppress] = "autoencoder",
    *,
    out: Path,
    agent: Path | None = None,
    preset: Preset = "quick",
    config: Annotated[ControlConfig, arg(name="")],
    device: Device = "auto",
    threads: int | None = None,
) -> None:
    """Train a network with the agent's encoder on collected frames. Run it again to resume.

    Args:
        out: A new folder, or the one that this command was stopped in.
        agent: The run that collects the frames and sets the defaults below. Else the expert or chance does.
        preset: The settings that the other flags change.
        device: Where the network runs.
        threads: CPU threads; all cores unless given.
    """
    from enactive.workflows.train import train_control

    print(train_control(learner, out, agent, preset, device=device, threads=threads, **dict(config)).resolve())


def evaluate(
    run: Positional[Path], towers: int = TOWERS, silence: tuple[int, ...] = (), device: Device = "auto"
) -> None:
    """Print how well a run's network does its task in unseen episodes, beside baselines.

    Args:
        run: The folder of a finished run.
        towers: Episodes for an agent or a clone to play, each in another tower.
        silence: Units of the visual code, counted from 0, to hold at zero in a further row.
        device: Where the network runs.
    """
    from enactive.workflows.evaluate import evaluate

    scores, *_ = evaluate(run, towers, silence=silence, device=device).values()
    print(scores.to_string(index=False, float_format="{:.4g}".format))


def record(runs: Positional[tuple[Path, ...]], out: Path, frames: int = FRAMES, device: Device = "auto") -> None:
    """Record a trained agent in unseen episodes, with the activations of each run and of the untrained network.

    Args:
        runs: Folders of finished runs. The first acts, or else the tower's expert or a random policy.
        out: A new HDF5 file.
        frames: Frames to record.
        device: Where the networks run.
    """
    from enactive.workflows.record import record

    print(record(runs, out, frames, device=device).resolve())


def stimuli(
    runs: Positional[tuple[Path, ...]],
    out: Path,
    per_label: int = PER_LABEL,
    images: Path | None = None,
    device: Device = "auto",
) -> None:
    """Draw a balanced, labelled set of frames from many episodes, with the activations of each run.

    Args:
        runs: Folders of finished runs.
        out: A new HDF5 file.
        per_label: Frames to choose for each label.
        images: Take the frames from this folder, which has a sub-folder of images for each concept.
        device: Where the networks run.
    """
    from enactive.workflows.stimuli import stimuli

    print(stimuli(runs, out, per_label, images=images, device=device).resolve())


def analyze(
    files: Positional[tuple[Path, ...]], out: Path, labels: Path | None = None, ordered: Switch = False
) -> None:
    """Analyse recordings or activations, and write tables, figures and a report.

    Args:
        files: Recordings, stimulus sets, or frames by units as .npy, .npz, HDF5, .mat or CSV. FILE:NAME picks an array.
        out: A new folder, or the one that these files were analysed into.
        labels: A CSV table of concepts, actions and episodes, with a row for each frame.
        ordered: The table's rows are successive steps, though it has no column that says so.
    """
    from enactive.workflows.analyze import REPORT, analyze

    analyze(files, out, labels, ordered=ordered)
    print((out / REPORT).resolve())


def concepts(
    files: Positional[tuple[Path, ...]],
    out: Path,
    labels: Path | None = None,
    protocol: Protocol = "held-out",
    repeats: int = REPEATS,
    sweep: bool = True,
) -> None:
    """Measure how well each label is named from a few examples, and write tables, figures and a report.

    Args:
        files: Stimulus sets, recordings, or arrays of frames by units.
        out: A new folder, or the one that this command wrote to before.
        labels: A CSV table of concepts, and perhaps episodes, with a row for each frame.
        protocol: Keep the test frames apart from all learning, or test on the examples too, as the paper did.
        repeats: Draws of examples for each concept.
        sweep: Also vary the number of examples, the number of patterns and the threshold.
    """
    from enactive.workflows.analyze import REPORT, concepts

    concepts(files, out, labels, protocol, repeats=repeats, sweep=sweep)
    print((out / REPORT).resolve())


def rdms(
    files: Positional[tuple[Path, ...]],
    out: Path,
    labels: Path | None = None,
    by: Literal["frame", "label"] = "frame",
    frames: int = 1000,
) -> None:
    """Export the correlation distances within each network and layer, for rsatoolbox.rdm.load_rdm.

    Args:
        files: A recording, a stimulus set, or activations of the same frames.
        out: A new HDF5 file.
        labels: A CSV table of concepts, with a row for each frame.
        by: Between frames, or between each label's mean pattern.
        frames: The most frames to take.
    """
    from enactive.workflows.dissimilarities import dissimilarities

    dissimilarities(files, labels, by=by, frames=frames, out=out)
    print(out.resolve())


def tensorboard(folder: Positional[Path], follow: Switch = False) -> None:
    """Write the log of each run under a folder for `tensorboard --logdir FOLDER`.

    Args:
        folder: A run, a study, or a folder of them.
        follow: Keep up with runs that are training, until Ctrl-C.
    """
    from enactive.workflows.boards import tensorboard

    print(*(place.resolve() for place in tensorboard(folder, follow=follow)), sep="\n")


def trained(out: Path) -> None:
    """Unpack the trained networks that come with enactive, as runs to evaluate, record and explore.

    Args:
        out: A folder for the runs.
    """
    from enactive.workflows.trained import trained

    print(*(run.resolve() for run in trained(out).values()), sep="\n")


def gaze(folder: Positional[Path], out: Path, scene: Path | None = None, map: Path | None = None) -> None:
    """Find what each person looked at in a virtual city, and write tables, figures and a report.

    Args:
        folder: Seahaven's logs, or a table for each participant and a setup.toml (docs/gaze.md).
        out: A new folder, or the one that this folder was analysed into.
        scene: A glTF or OBJ file to cast the rays on; without one, the logged hits are used.
        map: A north-up picture of the city, to draw under the paths.
    """
    from enactive.workflows.gaze import REPORT, gaze

    gaze(folder, out, scene, map)
    print((out / REPORT).resolve())


def score(
    files: Positional[tuple[Path, ...]],
    out: Path,
    houses: Path | None = None,
    familiarity: Path | None = None,
    questionnaire: Path | None = None,
    participants: Path | None = None,
    trials: int = BLOCK_TRIALS,
) -> None:
    """Score the absolute, relative and pointing tasks, and write tables, figures and a report.

    Args:
        files: The lab's .mat files, tables of trials, or tables of scores (docs/score.md).
        out: A new folder, or the one that these files were scored into.
        houses: A table of each house's place and orientation.
        familiarity: The folder that `enactive gaze` wrote, or a table of seconds or clicks on each house.
        questionnaire: A table of each participant's scales, or of their FRS items.
        participants: A table of each participant's group, visit or person.
        trials: Trials in a block, for a table of scores.
    """
    from enactive.workflows.score import REPORT, score

    others = {"familiarity": familiarity, "questionnaire": questionnaire, "participants": participants}
    score(files, out, houses=houses, trials=trials, **others)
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
