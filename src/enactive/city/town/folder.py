"""A town's folder. The hamlet to practise in has the same files, in a folder within."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, ValidationError

from enactive.city.gaze.setup import Bounds
from enactive.city.tasks.trials import read_trials, write_trials
from enactive.city.town import model
from enactive.city.town.layout import Layout
from enactive.city.town.streets import bearing
from enactive.data.files import whole

KIND, VERSION = "town", 1
SCENE, MAP, HOUSES, TRIALS, PLAN = "town.glb", "map.png", "houses.csv", "trials.csv", "plan.json"
PRACTICE = "practice"


class House(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    house: int
    east: float
    north: float
    orientation: float
    view_east: float
    view_north: float
    outline: list[tuple[float, float]]


class Plan(BaseModel):
    """What the browser needs beside the scene and the map."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    bounds: Bounds
    start: tuple[float, float, float]  # East, north and bearing.
    obstacles: list[tuple[float, float, float, float, float]]
    houses: list[House]


def write_place(folder: Path, layout: Layout, trials: pd.DataFrame, random: np.random.Generator) -> None:
    """A file that exists is kept, since the lab may have changed it."""
    parts, houses = model.build(layout, random), layout.houses()
    looks = pd.DataFrame([plot.look for plot in layout.plots], houses.index)
    # People start by looking along a street, but not north, which would make it the obvious guess.
    ends = np.concatenate([layout.streets, layout.streets[:, ::-1]])
    ways = [round(bearing(there - here)) % 360 for here, there in ends if np.allclose(here, layout.start)]
    outlines = [plot.outline(0.6, plot.setback - 2).round(2).tolist() for plot in layout.plots]
    plan = Plan(
        bounds=layout.bounds,
        start=(*layout.start, max(ways, key=lambda way: min(way % 180, -way % 180))),
        obstacles=np.round([each for part in parts.values() for each in part.obstacles], 2).tolist(),
        houses=houses.assign(outline=outlines).reset_index().to_dict("records"),
    )
    writers: dict[str, Callable[[Path], object]] = {
        SCENE: lambda path: model.write_scene(parts, path),
        MAP: lambda path: model.write_map(parts, layout.bounds, path),
        HOUSES: lambda path: houses.join(looks).to_csv(path, lineterminator="\n"),
        TRIALS: lambda path: write_trials(trials, path),
        PLAN: lambda path: path.write_text(plan.model_dump_json(), encoding="utf-8"),
    }
    for name, write in writers.items():
        if not (folder / name).exists():
            with whole(folder / name) as draft:
                write(draft)


class Place:
    """The town or the hamlet, as it is served."""

    def __init__(self, folder: Path) -> None:
        for name in (SCENE, MAP, PLAN):
            if not (folder / name).is_file():
                raise ValueError(f"{folder / name} is missing; `enactive city new` with the same seed makes it again")
        try:
            self.plan = Plan.model_validate_json((folder / PLAN).read_bytes())
        except ValidationError as error:
            raise ValueError(f"{folder / PLAN} is damaged ({error.errors()[0]['msg']})") from None
        self.folder = folder
        self.houses = pd.DataFrame([house.model_dump(exclude={"outline"}) for house in self.plan.houses])
        self.houses = self.houses.set_index("house")

    def trials(self) -> pd.DataFrame:
        return read_trials(self.folder / TRIALS, self.houses)

    def photo(self, house: int) -> Path:
        return self.folder / "photos" / f"{house}.jpg"

    def without_photo(self) -> list[House]:
        return [house for house in self.plan.houses if not self.photo(house.house).is_file()]


def read_places(folder: Path) -> dict[str, Place]:
    return {KIND: Place(folder), PRACTICE: Place(folder / PRACTICE)}
