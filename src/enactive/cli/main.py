"""The `enactive` command: find the subcommand, run it, and turn a refusal into one line."""

import argparse
import functools
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

COMMANDS = {
    "study": "train an agent and its controls, with one seed or many, and write a report",
    "train": "train one learner",
    "evaluate": "measure how well a learner does its task in unseen episodes",
    "record": "record a trained agent and its activations",
    "stimuli": "draw a balanced, labelled set of frames, with activations",
    "analyze": "analyse recordings or your own activations",
    "concepts": "learn concepts from a few examples",
    "rdms": "export dissimilarities to rsatoolbox",
    "tensorboard": "write runs' logs for TensorBoard",
    "trained": "unpack the trained networks that come with enactive",
    "city": "make a town, and run the walking-against-map experiment in it",
    "gaze": "find what people looked at, from head pose and eye direction",
    "score": "score people's answers in the three spatial tasks",
    "report": "build a report again from its tables",
    "play": "play the tower with the keyboard",
}
LEARNERS = {
    "agent": "a PPO agent that acts in the tower or your own world, for rewards or out of curiosity",
    "autoencoder": "a network that repaints frames",
    "classifier": "a network that is told what frames show",
    "clone": "a network that imitates an agent",
}
CITY = {
    "new": "make a town, its map and its trials",
    "serve": "serve the experiment to participants' browsers",
    "export": "write participants' data as the tables that gaze and score read",
    "trials": "make a list of trials from your own table of houses",
}
GROUPS = {"train": LEARNERS, "city": CITY}
SWITCHES = ("--slurm", "--dry-run", "--help")
INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="enactive", description="What does a learner represent when it learns by acting?"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, add_help=name in GROUPS)
        if name in GROUPS:
            members = command.add_subparsers(dest="member", metavar="|".join(GROUPS[name]), required=True)
            for member, about in GROUPS[name].items():
                members.add_parser(member, help=about, add_help=False)
    return parser


def _run(words: list[str], flags: list[str]) -> None:
    import tyro

    from enactive.cli import city, commands
    from enactive.workflows.presets import PRESETS, agent_config, matched_control

    # The preset and the agent supply the defaults of the other flags, so they must be known before those are read.
    command: Callable[..., None]
    if words == ["study"] and any(word == "standard" or word.lower().endswith(".toml") for word in _positional(flags)):
        return tyro.cli(commands.replicate, prog="enactive study", args=flags, config=(tyro.conf.FlagCreatePairsOff,))
    if words[0] == "train" and words[1] != "agent":
        early = argparse.ArgumentParser(prog=f"enactive train {words[1]}", add_help=False, allow_abbrev=False)
        early.add_argument("--agent", type=Path)
        agent = early.parse_known_args(flags)[0].agent
        config = matched_control(_preset_in(flags, PRESETS), agent and agent_config(agent))
        command = functools.partial(commands.train_control, learner=cast(Any, words[1]), config=config)
    elif words[0] == "city":
        command = getattr(city, words[1])
    else:
        command = getattr(commands, "_".join(words))
        if "config" in command.__annotations__:
            command = functools.partial(command, config=PRESETS[_preset_in(flags, PRESETS)])
    switched = words[0] in (
        "analyze",
        "tensorboard",
    )  # Elsewhere a flag takes True or False, as a preset may have either.
    tyro.cli(
        command,
        prog=" ".join(["enactive", *words]),
        args=flags,
        config=() if switched else (tyro.conf.FlagConversionOff,),
    )


def _positional(flags: list[str]) -> list[str]:
    """The words that are the value of no flag."""
    takes_value = [word[:2] == "--" and "=" not in word and word not in SWITCHES for word in ["", *flags]]
    return [word for word, taken in zip(flags, takes_value, strict=False) if not taken and word[:1] != "-"]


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
        _run([chosen.command, *([chosen.member] if chosen.command in GROUPS else [])], flags)
    except KeyboardInterrupt:
        resumes = " The same command goes on from the last checkpoint." if chosen.command in ("study", "train") else ""
        parser.exit(INTERRUPTED, f"\nStopped.{resumes}\n")
    except (ValueError, OSError, MemoryError) as error:
        sys.exit(f"enactive: {error or 'out of memory'}")
