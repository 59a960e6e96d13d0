"""Where the doors are from the agent, how many stand open, and the puzzles that open some. N is worlds."""

from typing import NamedTuple

import numpy as np

from enactive.tower.geometry import SIDE_X, SIDE_Z
from enactive.tower.rendering.camera import FIELD_OF_VIEW
from enactive.tower.rules import TILE
from enactive.tower.state import Door, Role


class Nearest(NamedTuple):
    """[N] of each. The bearing is in radians, clockwise from straight ahead. Both are NaN where there is no door."""

    side: np.ndarray
    distance: np.ndarray
    bearing: np.ndarray


def door_places(records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[N, 4] x and z of the middle of the door on each side of the agent's room; NaN where there is only wall."""
    rooms, here, size = records["rooms"], (np.arange(len(records)), records["body"]["room"]), records["room_size"]
    half, middle = size[:, None] * TILE / 2, ((size[:, None] - 1) // 2 + 0.5) * TILE
    x, z = (
        rooms[axis][here][:, None] + np.where(outward, half * outward, middle - half)
        for axis, outward in (("x", np.array(SIDE_X)), ("z", np.array(SIDE_Z)))
    )
    walls = rooms["doors"]["kind"][here] == Door.NONE
    return np.where(walls, np.nan, x), np.where(walls, np.nan, z)


def nearest_door(records: np.ndarray, *, ahead: bool = False) -> Nearest:
    """Of the doors of the agent's room, or of those within its field of view."""
    body, (x, z) = records["body"], door_places(records)
    east, north = x - body["x"][:, None], z - body["z"][:, None]
    bearings = (np.arctan2(east, north) - body["heading"][:, None] + np.pi) % (2 * np.pi) - np.pi
    eligible = np.abs(bearings) <= (FIELD_OF_VIEW / 2 if ahead else np.pi)
    side = np.where(eligible, np.hypot(east, north), np.inf).argmin(1)
    distance, bearing = (
        np.where(eligible, each, np.nan)[np.arange(len(side)), side] for each in (np.hypot(east, north), bearings)
    )
    return Nearest(side, distance, bearing)


def door_targets(records: np.ndarray) -> dict[str, np.ndarray]:
    """What a read-out is asked for, by name."""
    door, ahead = nearest_door(records), nearest_door(records, ahead=True)
    return {
        "door_distance": door.distance,
        "door_direction": door.bearing,
        "door_ahead_distance": ahead.distance,
        "door_ahead_angle": ahead.bearing,
    }


def open_doors(records: np.ndarray) -> np.ndarray:
    """[N] leaves that stand open on the floor. A doorway has one at each end."""
    return records["rooms"]["doors"]["open"].sum((1, 2))


def puzzles_here(records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[N] whether the agent is in a puzzle's room, and [N] whether that puzzle is solved."""
    rooms, here = records["rooms"], (np.arange(len(records)), records["body"]["room"])
    inside = rooms["role"][here] == Role.PUZZLE
    return inside, inside & rooms["solved"][here]
