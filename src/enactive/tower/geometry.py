"""Where things are: the measurements that generation, motion and rendering share."""

import math

from enactive.tower.compiled import scalar
from enactive.tower.rules import TILE
from enactive.tower.state import Record, Tile

# The outward direction of each side: north, east, south, west.
SIDE_X = (0, 1, 0, -1)
SIDE_Z = (1, 0, -1, 0)


@scalar
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@scalar
def opposite(side: int) -> int:
    return (side + 2) % 4


@scalar
def half_room(world: Record) -> float:
    return world.room_size * TILE / 2


@scalar
def tile_centre(world: Record, index: int) -> float:
    """From the centre of the room, along either axis."""
    return (index + 0.5) * TILE - half_room(world)


@scalar
def tile_index(world: Record, offset: float) -> int:
    """The row or column at `offset` from the centre of the room; beyond a wall, the nearest."""
    return min(max(int((offset + half_room(world)) / TILE), 0), world.room_size - 1)


@scalar
def door_index(world: Record) -> int:
    """Doors are on the middle tile of a wall, or on the second of four."""
    return (world.room_size - 1) // 2


@scalar
def door_tile(world: Record, side: int) -> tuple[int, int]:
    """Row and column of the tile inside the door on `side`."""
    edge = world.room_size - 1 if side < 2 else 0
    return (edge, door_index(world)) if side % 2 == 0 else (door_index(world), edge)


@scalar
def to_doorway(world: Record, room: Record, side: int, x: float, z: float) -> tuple[float, float]:
    """A point as (out, along): beyond the wall on `side`, and east or north of the middle of its door."""
    east, north = x - room.x, z - room.z
    along = east if side % 2 == 0 else north
    return east * SIDE_X[side] + north * SIDE_Z[side] - half_room(world), along - tile_centre(world, door_index(world))


@scalar
def from_doorway(world: Record, room: Record, side: int, out: float, along: float) -> tuple[float, float]:
    """The inverse of `to_doorway`."""
    out, along = out + half_room(world), along + tile_centre(world, door_index(world))
    if side % 2 == 0:
        return room.x + along, room.z + out * SIDE_Z[side]
    return room.x + out * SIDE_X[side], room.z + along


@scalar
def has_ground(tile: int) -> bool:
    return tile < Tile.PIT


@scalar
def ground_at(world: Record, room: Record, x: float, z: float) -> bool:
    return has_ground(room.tiles[tile_index(world, z - room.z), tile_index(world, x - room.x)])


@scalar
def box_distance(east: float, north: float, half_x: float, half_z: float) -> tuple[float, float, float]:
    """Signed distance from a point to a rectangle around the origin, and the direction away from it."""
    beyond_x, beyond_z = abs(east) - half_x, abs(north) - half_z
    sign_x, sign_z = math.copysign(1.0, east), math.copysign(1.0, north)
    if beyond_x > 0 and beyond_z > 0:
        distance = math.sqrt(beyond_x**2 + beyond_z**2)
        return distance, sign_x * beyond_x / distance, sign_z * beyond_z / distance
    return (beyond_x, sign_x, 0.0) if beyond_x > beyond_z else (beyond_z, 0.0, sign_z)


@scalar
def thing_distance(thing: Record, x: float, z: float) -> tuple[float, float, float]:
    """Signed distance from a point to a thing's footprint, and the direction away from it."""
    east, north = x - thing.x, z - thing.z
    if thing.is_round:
        distance = math.sqrt(east**2 + north**2)
        return (
            (distance - thing.half_x, east / distance, north / distance) if distance > 0 else (-thing.half_x, 1.0, 0.0)
        )
    if thing.yaw == 0:
        return box_distance(east, north, thing.half_x, thing.half_z)
    sin, cos = math.sin(thing.yaw), math.cos(thing.yaw)
    distance, right, ahead = box_distance(
        east * cos - north * sin, east * sin + north * cos, thing.half_x, thing.half_z
    )
    return distance, right * cos + ahead * sin, ahead * cos - right * sin


@scalar
def touches(thing: Record, x: float, z: float, radius: float, low: float, high: float) -> bool:
    """Whether a thing overlaps the upright cylinder from `low` to `high`."""
    reach = thing.half_x + thing.half_z + radius
    if not thing.present or thing.top <= low or thing.bottom >= high or max(abs(x - thing.x), abs(z - thing.z)) > reach:
        return False
    return thing_distance(thing, x, z)[0] < radius


@scalar
def inside_solid(room: Record, x: float, y: float, z: float, radius: float) -> bool:
    for index in range(room.thing_count):
        thing = room.things[index]
        if thing.solid and touches(thing, x, z, radius, y - radius, y + radius):
            return True
    return False
