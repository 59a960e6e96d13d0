"""The flags of `enactive city`."""

import shlex
from pathlib import Path

from tyro.conf import Positional

from enactive.workflows.city_defaults import HOST, HOUSES, PORT
from enactive.workflows.presets import BLOCK_TRIALS


def new(out: Path, seed: int = 0, houses: int = HOUSES, trials: int = BLOCK_TRIALS) -> None:
    """Make a town: its scene, map, houses and trials, and the texts and settings that you then edit.

    Args:
        out: A new folder.
        seed: The same seed gives the same town.
        houses: From 100 to 400; the town's area grows with them.
        trials: Trials in each of the six blocks; a multiple of 6.
    """
    from enactive.workflows.city import new

    new(out, seed, houses, trials)
    print(out.resolve())


def serve(
    town: Positional[Path], host: str = HOST, port: int = PORT, certificate: Path | None = None, key: Path | None = None
) -> None:
    """Serve the experiment to participants' browsers, and print the address of the lab's page.

    Args:
        town: The folder that `enactive city new` wrote.
        host: The address to listen on. Any but this computer's own needs a certificate.
        port: The port to listen on.
        certificate: A PEM certificate, to serve HTTPS on the lab's network (docs/city.md).
        key: The certificate's private key, if that is in a file of its own.
    """
    from enactive.workflows.city import serve

    serve(town, host, port, certificate, key)


def export(town: Positional[Path], out: Path) -> None:
    """Write what participants have done as tables, and print the commands that analyse them.

    Args:
        town: The folder that was served; the server may still be running.
        out: A new folder, or the one that this town was exported to.
    """
    from enactive.workflows.city import export, next_commands

    for command in next_commands(out, export(town, out)):
        print(shlex.join(command))


def trials(houses: Positional[Path], out: Path, seed: int = 0, trials: int = BLOCK_TRIALS) -> None:
    """Make a balanced list of trials from a table of houses.

    Args:
        houses: A table of each house's number, place and orientation (docs/score.md).
        out: A new CSV file.
        seed: The same seed gives the same list.
        trials: Trials in each of the six blocks; a multiple of 6.
    """
    from enactive.workflows import city

    city.trials(houses, out, seed, trials)
    print(out.resolve())
