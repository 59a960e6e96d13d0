"""Draw the pictures in the docs, from hand-written floors and the expert's play: python examples/gallery.py FOLDER"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import gymnasium
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import enactive  # noqa: F401
from enactive.tower.expert import Expert
from enactive.tower.moment import Moment
from enactive.tower.rendering.surfaces import Segment

THEMES = ["ancient", "moorish", "industrial", "modern", "future"]
TWO_ROOMS = """enactive-floor 1
theme: ancient
sun: 50 40 5
start: {start}
map:
# # X # #
# . . . #
# . . . #
# . . . #
# # {door} # #
# {far} #
# {near} #
# . . . #
# # E # #
"""
DOORS = {"ordinary": "D", "locked": "L", "puzzle": "Z", "one-way": "^"}
THINGS = {
    "key": ". k .",
    "orb": ". o .",
    "cube, target, pad": "t c p",
    "stacks": "1 2 .",
    "tall block": ". 3 .",
    "turning stack": ". 4 .",
    "rising column": ". R .",
    "spinning arm": ". A .",
    "pit and island": "_ I _",
    "sinking tile": "_ S _",
    "ferry": "_ => =",
    "flamethrower": ". F .",
    "patroller": ". P> .",
    "chaser": ". C .",
}


def staged(door: str = "D", near: str = ". . .", far: str = ". . .", start: str = "2 -4.5 352") -> Moment:
    return opened(TWO_ROOMS.format(door=door, near=near, far=far, start=start))


def opened(floor: str) -> Moment:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "floor.txt"
        path.write_text(floor, encoding="utf-8")
        env = gymnasium.make("enactive/Tower-v0", pixels=False, floor_file=path, tower_seed=2)
        env.reset()
    return env.unwrapped.moment()


def expert_moments(floor: int, tower: int) -> Iterator[Moment]:
    env = gymnasium.make("enactive/Tower-v0", pixels=False, starting_floor=floor, total_floors=floor + 1, clock=False)
    env.reset(options={"tower_seed": tower})
    expert = Expert()
    while not env.step(expert.act(env.unwrapped.records)[0])[2]:
        yield env.unwrapped.moment()


def busiest(floor: int, tower: int, wanted: Segment) -> Moment:
    """The moment of a floor that shows the most kinds of thing, and `wanted` among them."""

    def interest(moment: Moment) -> float:
        pixels = np.bincount(moment.draw(128).segmentation.ravel(), minlength=len(Segment))
        return np.minimum(pixels, 150).sum() + 5 * min(pixels[wanted], 60) - 1000 * (pixels[Segment.AVATAR] > 1000)

    return max(expert_moments(floor, tower), key=interest)


def smooth(moment: Moment, size: int) -> np.ndarray:
    return np.asarray(Image.fromarray(moment.draw(2 * size).image).reduce(2))


def save_sheet(path: Path, pictures: dict[str, np.ndarray], columns: int) -> None:
    size, font = len(next(iter(pictures.values()))), ImageFont.load_default(14)
    wide, high = size + 4, size + 24
    sheet = Image.new("RGB", (columns * wide - 4, -(-len(pictures) // columns) * high), "white")
    for index, (name, picture) in enumerate(pictures.items()):
        x, y = index % columns * wide, index // columns * high
        sheet.paste(Image.fromarray(picture), (x, y))
        ImageDraw.Draw(sheet).text((x + 2, y + size + 3), name, "black", font)
    sheet.save(path, quality=90)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    scenes = {7: Segment.KEY, 24: Segment.CUBE, 46: Segment.FIRE, 85: Segment.EXIT_DOOR}
    moments = {f"floor {floor}": busiest(floor, 1, wanted) for floor, wanted in scenes.items()}
    save_sheet(folder / "tower.webp", {name: smooth(moment, 320) for name, moment in moments.items()}, 4)

    room = staged("L", near=". k 1o")
    save_sheet(folder / "themes.webp", {theme: smooth(room.with_theme(theme), 256) for theme in THEMES}, 5)

    doors = {
        name: staged(mark, far="c . t" if mark == "Z" else ". . .", start="1.5 1 0") for name, mark in DOORS.items()
    }
    loop = (Path(__file__).parent / "floors" / "everything.txt").read_text(encoding="utf-8")
    doors["one-way, from behind"] = opened(loop.replace("theme: industrial", "theme: ancient\nstart: 1.5 6 0"))
    doors["entrance"] = staged(start="1.5 -1 180")
    doors["exit"] = list(expert_moments(0, 2))[-10]
    things = {name: staged(near=row, start="2.2 -3.4 350") for name, row in THINGS.items()}
    save_sheet(folder / "objects.webp", {name: moment.draw(168).image for name, moment in (doors | things).items()}, 7)

    (key,) = [each for each in room.objects() if each.kind == "key"]
    frames, palette = room.draw(256), np.random.default_rng(3).integers(256, size=(len(Segment), 3), dtype=np.uint8)
    views = {
        "as played": frames.image,
        "without the key": room.without(key).draw(256).image,
        "no sun": room.with_light(strength=0, ambient=0.5).draw(256).image,
        "a low red sun": room.with_light(strength=9, colour=(1, 0.4, 0.2), elevation=25, bearing=290).draw(256).image,
        "first person": room.with_perspective(0).draw(256).image,
        "depth": np.dstack([255 - (frames.depth * 15).clip(0, 255)] * 3).astype(np.uint8),
        "segmentation": palette[frames.segmentation],
        "map of floor 46": moments["floor 46"].map(256),
    }
    save_sheet(folder / "views.webp", views, 4)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__)))
