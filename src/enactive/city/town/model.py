"""A laid-out town as faces, and those as a glTF scene and as a north-up map."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from PIL import Image, ImageColor, ImageDraw

from enactive.city.gaze.setup import Bounds
from enactive.city.town import scenery
from enactive.city.town.features import FEATURES
from enactive.city.town.houses import draw_house
from enactive.city.town.layout import Layout
from enactive.city.town.shapes import Face, Sketch, Surface

Parts = dict[str, Sketch]  # By the name of their node in the scene.
PATCH = 60.0  # Scenery is grouped in squares of this side, so that the browser can skip those out of view.
MAP_PIXELS, OVERSAMPLING = 2000, 2
MAP_TINTS = {Surface.GRASS: "#d5e2bb", Surface.COBBLES: "#fbf8f0", Surface.PAVING: "#e4dccb", Surface.LEAVES: "#b3cc9b"}


def build(layout: Layout, random: np.random.Generator) -> Parts:
    parts: Parts = defaultdict(Sketch)

    def patch(place: np.ndarray) -> Sketch:
        return parts["scenery_{:.0f}_{:.0f}".format(*place // PATCH)]

    scenery.draw_ground(parts["ground"], layout)
    for number, plot in enumerate(layout.plots, 1):
        front = (*plot.at(0, plot.setback).tolist(), plot.orientation)
        draw_house(house := parts[f"house_{number}"].moved(*front), plot.look)
        FEATURES[plot.look.feature](house, plot.look)
        scenery.draw_garden(patch(plot.centre).moved(*front), plot)
    for place in scenery.tree_places(layout, random):
        east, north = place.tolist()
        scenery.draw_tree(patch(place).moved(east, north, random.uniform(0, 360)), random)
    return dict(parts)


@cache
def _linear(colour: str) -> tuple[int, ...]:
    """glTF's vertex colours are linear."""
    return (*(round(255 * (value / 255) ** 2.2) for value in ImageColor.getrgb(colour)), 255)


def _mesh(faces: list[Face]) -> trimesh.Trimesh:
    sizes = np.array([len(face.corners) for face in faces])
    east, north, up = np.array([corner for face in faces for corner in face.corners]).T
    fans = [
        (first, first + step, first + step + 1)
        for first, size in zip((sizes.cumsum() - sizes).tolist(), sizes.tolist(), strict=True)
        for step in range(1, size - 1)
    ]
    return trimesh.Trimesh(
        np.column_stack([east, up, -north]),
        fans,
        vertex_colors=np.array([_linear(face.paint.colour) for face in faces], np.uint8).repeat(sizes, axis=0),
        vertex_attributes={"_SURFACE": np.array([face.paint.surface for face in faces], np.float32).repeat(sizes)},
        process=False,
    )


def write_scene(parts: Parts, path: Path) -> None:
    """In glTF's axes: x is east, y up and z south."""

    def matte(tree: dict[str, Any]) -> None:
        tree["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0}, "doubleSided": True}]
        for mesh in tree["meshes"]:
            mesh["primitives"][0]["material"] = 0

    scene = trimesh.Scene({name: _mesh(part.faces) for name, part in parts.items()})
    path.write_bytes(trimesh.exchange.gltf.export_glb(scene, include_normals=False, tree_postprocessor=matte))


def write_map(parts: Parts, bounds: Bounds, path: Path) -> None:
    """The scene's own faces from above, lowest first. Houses keep their colours, and the rest is pale."""
    scale = OVERSAMPLING * MAP_PIXELS / (bounds.east - bounds.west)
    picture = Image.new("RGB", (OVERSAMPLING * MAP_PIXELS, round(scale * (bounds.north - bounds.south))))
    faces = [(face, name.startswith("house")) for name, part in parts.items() for face in part.faces]
    three = np.array([face.corners[:3] for face, _ in faces])
    normals = np.cross(three[:, 1] - three[:, 0], three[:, 2] - three[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) * np.where(normals[:, 2:] < 0, -1, 1)
    light, draw = 1 + 0.3 * (normals[:, 1] - normals[:, 0]), ImageDraw.Draw(picture)
    seen = np.flatnonzero(normals[:, 2] > 0.1)
    for place in seen[np.argsort(three[seen, :, 2].mean(axis=1), kind="stable")]:
        (corners, paint), of_house = faces[place]
        colour = ImageColor.getrgb(paint.colour if of_house else MAP_TINTS.get(paint.surface, "#c9c3b6"))
        shade = light[place] if of_house else 1 + (light[place] - 1) / 8
        outline = [((east - bounds.west) * scale, (bounds.north - north) * scale) for east, north, _ in corners]
        draw.polygon(outline, tuple(min(255, round(value * shade)) for value in colour))
    picture.reduce(OVERSAMPLING).save(path)
