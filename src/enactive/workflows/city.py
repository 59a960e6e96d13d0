"""`enactive city`: make a town and its trials, serve the experiment, and export what participants did."""

import shutil
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from enactive.city.tasks.geometry import read_houses
from enactive.city.tasks.trials import check_block, make_trials, write_trials
from enactive.data.files import check_claim, claim, read_settings, whole
from enactive.workflows.city_defaults import FEWEST_HOUSES, HOST, HOUSES, MOST_HOUSES, PORT
from enactive.workflows.presets import BLOCK_TRIALS
from enactive.workflows.progress import say

if not all(map(find_spec, ("fastapi", "trimesh", "uvicorn"))):
    raise ValueError("enactive city needs FastAPI, trimesh and uvicorn; install enactive with its `city` extra")

from enactive.city.app import export as exported
from enactive.city.app import protocol, server
from enactive.city.app.store import DATABASE, Store
from enactive.city.town import folder as towns
from enactive.city.town.layout import lay_out

EXPORT_KIND, EXPORT_VERSION = "export", 1
PRACTICE_BLOCK = 6


def _random(seed: int) -> np.random.Generator:
    if seed < 0:
        raise ValueError(f"seed is {seed}; it must be 0 or more")
    return np.random.default_rng(seed)


def new(out: Path | str, seed: int = 0, houses: int = HOUSES, trials: int = BLOCK_TRIALS) -> None:
    """Write a town into a new folder. If the same town is there already, only the files that it lacks are written."""
    out, settings = Path(out), {"seed": seed, "houses": houses, "trials": trials}
    if not FEWEST_HOUSES <= houses <= MOST_HOUSES:
        raise ValueError(f"houses is {houses}; it must be from {FEWEST_HOUSES} to {MOST_HOUSES}")
    check_block(trials)
    check_claim(out, towns.KIND, towns.VERSION, settings)
    streets, scenery, choices = _random(seed).spawn(3)
    town, hamlet = lay_out(houses, streets)
    lists = make_trials(town.houses(), trials, choices), make_trials(hamlet.houses(), PRACTICE_BLOCK, choices)
    with claim(out, towns.KIND, towns.VERSION, settings):
        protocol.write_templates(out)
        towns.write_place(out, town, lists[0], scenery)
        towns.write_place(out / towns.PRACTICE, hamlet, lists[1], scenery)


def trials(houses: Path | str, out: Path | str, seed: int = 0, trials: int = BLOCK_TRIALS) -> pd.DataFrame:
    """Write a balanced list of trials for a table of houses to the new file `out`, and return it."""
    if Path(out).exists():
        raise ValueError(f"{out} exists; choose a new file")
    table = make_trials(read_houses(Path(houses)), trials, _random(seed))
    with whole(Path(out)) as draft:
        write_trials(table, draft)
    return table


def _places(town: Path) -> dict[str, towns.Place]:
    read_settings(town, towns.KIND, towns.VERSION)
    return towns.read_places(town)


def serve(
    town: Path | str, host: str = HOST, port: int = PORT, certificate: Path | None = None, key: Path | None = None
) -> None:
    """Print the address of the lab's page, and serve the experiment until interrupted."""
    town = Path(town)
    places, rules = _places(town), protocol.read_protocol(town)
    listener, address = server.listen(host, port, certificate, key)
    with listener, closing(Store(town / DATABASE)) as store:
        app = server.make_app(store, rules, places)
        if rules.is_trial_run:
            say(f"{town / protocol.CONSENT} is still the stand-in. Put your own text there before anyone takes part.")
        say(f"Participants enter their keys at {address}, and Ctrl+C stops the server.")
        say("Add them on the lab's page. Keep its address to yourself:")
        print(f"{address}/lab.html#{store.lab_key}", flush=True)
        server.run(app, listener, certificate, key)


def export(town: Path | str, out: Path | str) -> dict[str, pd.DataFrame]:
    """Write all that participants have done so far to `out`, and return the tables by name. The server may be up."""
    town, out = Path(town), Path(out)
    place = _places(town)[towns.KIND]
    nobody = ValueError(f"nobody has explored {town} yet, so there is nothing to export")
    if not (town / DATABASE).is_file():
        raise nobody
    with closing(Store(town / DATABASE)) as store, store.transaction("DEFERRED"):
        tables, consents = exported.tables(store)
        if tables["visits"].empty and not (out / f"{EXPORT_KIND}.json").exists():
            raise nobody
        with claim(out, EXPORT_KIND, EXPORT_VERSION, {"town": str(town.resolve())}):
            for name, table in (tables | {"houses": place.houses.reset_index()}).items():
                _write(table, out / f"{name}.csv", "%.10g")
            for name in (towns.SCENE, towns.MAP):
                with whole(out / name) as draft:
                    shutil.copyfile(town / name, draft)
            texts = {f"consent/{name}.txt": text for name, text in consents.items()}
            for name, text in (texts | {"poses/setup.toml": exported.setup_text(place.plan.bounds)}).items():
                with whole(out / name) as draft:
                    draft.write_text(text, encoding="utf-8")
            everyone = {who.code: who for who in store.participants()}
            for path in (out / "poses").glob("P[0-9][0-9][0-9]*.csv"):
                if path.stem[1:].isdigit() and path.stem not in everyone:  # They were erased.
                    path.unlink()
            for code, who in everyone.items():
                _write(exported.poses(store, who), out / "poses" / f"{code}.csv")
    counts = tables["participants"]["status"].value_counts()
    say("Participants: " + (", ".join(f"{count} {status}" for status, count in counts.items()) or "none") + ".")
    return {name: table for name, table in tables.items() if len(table)}


def _write(table: pd.DataFrame | None, path: Path, numbers: str | None = None) -> None:
    """A table with no rows has no file."""
    if table is None or table.empty:
        path.unlink(missing_ok=True)
        return
    with whole(path) as draft:
        table.to_csv(draft, index=False, lineterminator="\n", float_format=numbers)


def next_commands(out: Path, tables: dict[str, pd.DataFrame]) -> list[list[str]]:
    """The commands that turn an export into reports."""
    commands, reports = [], out.with_name(f"{out.name}-reports")
    score = ["score", out / "answers.csv", "--houses", out / "houses.csv"]
    if any((out / "poses").glob("*.csv")):
        scene = ["--scene", out / towns.SCENE, "--map", out / towns.MAP]
        commands.append(["gaze", out / "poses", *scene, "--out", reports / "gaze"])
    if "answers" in tables:
        answering = set(tables["answers"]["group"])
        if answering != {"map"}:
            score += ["--familiarity", reports / "gaze"]
        elif "clicks" in tables:
            score += ["--familiarity", out / "clicks.csv"]
        score += ["--questionnaire", out / "questionnaire.csv"] * ("questionnaire" in tables)
        commands.append([*score, "--out", reports / "tasks"])
    return [["enactive", *map(str, command)] for command in commands]
