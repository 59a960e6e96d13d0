"""The `enactive` command: find the subcommand, run it, and turn a refusal into one line."""

import argparse
import functools
import sys
from collections.abc import Sequence

COMMANDS = {
    "study": "train an agent, analyse its code and write a report",
    "train": "train one learner",
    "evaluate": "measure how high a trained agent climbs in unseen towers",
    "record": "record a trained agent and its activations",
    "analyze": "analyse recordings or .npy activations",
    "report": "build a report again from its tables",
    "play": "play the tower with the keyboard",
}
LEARNERS = {"agent": "a PPO agent that acts in the tower"}
INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="enactive", description="What does a learner represent when it learns by acting?"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, add_help=name == "train")
        if name == "train":
            learners = command.add_subparsers(dest="learner", required=True)
            for learner, about in LEARNERS.items():
                learners.add_parser(learner, help=about, add_help=False)
    return parser


def _run(words: list[str], flags: list[str]) -> None:
    import tyro

    from enactive.cli import commands
    from enactive.workflows.presets import PRESETS

    command = getattr(commands, "_".join(words))
    if "config" in command.__annotations__:
        # The preset supplies the defaults of the other flags, so it must be known before they are read.
        command = functools.partial(command, config=PRESETS[_preset_in(flags, PRESETS)])
    tyro.cli(command, prog=" ".join(["enactive", *words]), args=flags, config=(tyro.conf.FlagConversionOff,))


def _preset_in(flags: list[str], presets: Sequence[str] | dict) -> str:
    """A preset's name that is the value of `--preset` or of no flag at all."""
    words = [part for flag in flags for part in (flag.split("=", 1) if flag.startswith("--") else [flag])]
    named = (
        word for before, word in zip(["", *words], words, strict=False) if before == "--preset" or before[:2] != "--"
    )
    return next((word for word in named if word in presets), "quick")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    chosen, flags = parser.parse_known_args(arguments)
    if chosen.version:
        from importlib.metadata import version

        print(f"enactive {version('enactive')}")
        return
    if not chosen.command:
        parser.error(f"choose a command: {', '.join(COMMANDS)}")
    try:
        _run([chosen.command, *([chosen.learner] if chosen.command == "train" else [])], flags)
    except KeyboardInterrupt:
        resumes = " The same command goes on from the last checkpoint." if chosen.command in ("study", "train") else ""
        parser.exit(INTERRUPTED, f"\nStopped.{resumes}\n")
    except (ValueError, OSError, MemoryError) as error:
        sys.exit(f"enactive: {error or 'out of memory'}")
