"""`enactive gaze`: from a folder of recordings to what each person looked at."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from PIL import Image

from enactive.city.gaze import seahaven, validation
from enactive.city.gaze.plain import read_plain
from enactive.city.gaze.samples import Samples
from enactive.city.gaze.scene import Scene
from enactive.city.gaze.setup import SETUP, Bounds, Setup, read_setup
from enactive.city.gaze.summary import one_recording, whole_group
from enactive.data.files import check_claim, claim, whole
from enactive.data.results import MAP
from enactive.data.results import REPORT as REPORT
from enactive.data.tables import GAZE_TABLES, replace_tables
from enactive.workflows.progress import progress, say
from enactive.workflows.report import report

KIND, VERSION = "gaze", 1
MOST_RECORDINGS, MAP_PIXELS = 10_000, 1200


def gaze(
    folder: Path | str, out: Path | str, scene: Path | str | None = None, map: Path | str | None = None
) -> dict[str, pd.DataFrame]:
    """Analyse every recording in a folder into `out`, report on them, and return the tables by name.

    With a `scene` the rays are cast on it; without, the logged hits are used. `map` is a north-up picture of the city.
    A recording that cannot be used is named in the table `problems`, and the others go on.
    """
    folder, out = Path(folder), Path(out)
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder; give the one that holds the recordings")
    setup, settings = read_setup(folder), {"folder": str(folder.resolve())}
    check_claim(out, KIND, VERSION, settings)
    files = sorted(
        path for path in folder.rglob("[!.]*") if path.is_file() and out.resolve() not in path.resolve().parents
    )
    readers, bounds = _readers(folder, files, setup, logged_hits=scene is None), _bounds(setup)
    if scene and not setup.scene:
        raise ValueError(f"state the scene's axes under [scene] in {folder / SETUP}; docs/gaze.md shows how")
    picture = _picture(Path(map), bounds) if map else None
    city = Scene(Path(scene), setup.scene) if scene and setup.scene else None
    checks, problems = validation.read_validations(files)
    parts = defaultdict(list)
    with progress("Analysing", len(readers)) as show:
        for done, (participant, read) in enumerate(readers.items(), 1):
            try:
                found = one_recording(read(), city, bounds)
            except (ValueError, OSError) as error:
                problems.append((participant, str(error)))
                continue
            found["recordings"] = found["recordings"].assign(
                **validation.drift(checks[checks["participant"] == participant])
            )
            for name, table in found.items():
                parts[name].append(table.assign(participant=participant))
            show(done, participant)
    said = [f"{participant}: {problem}" for participant, problem in problems]
    if not parts:
        raise ValueError("no recording can be used: " + "; ".join(said[-3:]))
    for line in said:
        say(f"Left out: {line}")
    tables = whole_group({name: pd.concat(rows, ignore_index=True) for name, rows in parts.items()})
    tables |= {"validation": checks, "problems": pd.DataFrame(problems, columns=GAZE_TABLES["problems"])}
    with claim(out, KIND, VERSION, settings):
        (out / MAP).unlink(missing_ok=True)
        if picture and bounds:
            tables["map"] = pd.DataFrame([bounds.model_dump()])
            with whole(out / MAP) as draft:
                picture.save(draft)
        tables = replace_tables(out, GAZE_TABLES, tables)
        report(out)
    return tables


def _readers(folder: Path, files: list[Path], setup: Setup, logged_hits: bool) -> dict[str, Callable[[], Samples]]:
    """By participant. The lab's logs may lie in folders within; plain tables lie beside their setup."""
    readers: dict[str, Callable[[], Samples]] = {}
    if setup.logs:
        for path in files:
            if (
                path.parent == folder
                and path.suffix.lower() in (".csv", ".tsv")
                and path.name.lower() != validation.TABLE
            ):
                if path.stem in readers:
                    raise ValueError(f"{folder} has two tables named {path.stem}; each must be one participant's")
                readers[path.stem] = partial(read_plain, path, setup.logs, logged_hits=logged_hits)
    else:
        for participant, own in sorted(seahaven.find_logs(files).items()):
            readers[participant] = partial(seahaven.read_seahaven, own, logged_hits=logged_hits)
    if not readers:
        raise ValueError(
            f"{folder} holds no recording: neither logs such as positions_VP1.txt, nor .csv tables beside a {SETUP} "
            "whose [logs] states their axes and units"
        )
    if len(readers) > MOST_RECORDINGS:
        raise ValueError(f"{folder} holds {len(readers):,} recordings; the limit is {MOST_RECORDINGS:,}")
    return readers


def _bounds(setup: Setup) -> Bounds | None:
    return setup.map or (None if setup.logs else seahaven.MAP)


def _picture(path: Path, bounds: Bounds | None) -> Image.Image:
    if not bounds:
        raise ValueError(f"state the edges of the map under [map] in {SETUP}; docs/gaze.md shows how")
    try:
        with Image.open(path, formats=["PNG", "JPEG", "WEBP"]) as picture:
            picture.thumbnail((MAP_PIXELS, MAP_PIXELS))
            return picture.convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError(f"{path} is not a readable PNG, JPEG or WebP picture ({error})") from None
