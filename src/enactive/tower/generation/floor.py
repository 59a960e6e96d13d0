"""A whole floor, as a function of the settings, the tower's number and the floor's."""

import math

from enactive.tower.chance import Purpose, below, open_stream
from enactive.tower.compiled import scalar
from enactive.tower.generation.furniture import furnish, things_needed
from enactive.tower.generation.look import draw_look
from enactive.tower.generation.plan import draw_plan
from enactive.tower.generation.tiles import draw_tiles
from enactive.tower.geometry import from_doorway, opposite
from enactive.tower.rules import SPAWN_INSET, TILE
from enactive.tower.state import MAX_THINGS, NOTHING, Door, Record
from enactive.tower.things import move_things

TIER_FLOORS = (2, 7, 15, 22, 30, 60, 90)
EASY_TIER_FLOORS = (2, 25, 50)
SIZE_BAND, EASY_SIZE_BAND = 15, 25  # Floors of one room size, then as many that toss a coin with the next.


@scalar
def _draw_difficulty(world: Record) -> None:
    modules, world.tier, band = world.settings.allowed_modules, 0, 0
    if modules == 2:
        band = min(world.floor // SIZE_BAND, 4)
        for first in TIER_FLOORS:
            world.tier += world.floor >= first
    elif modules == 1:
        band = min(world.floor // EASY_SIZE_BAND, 2)
        for first in EASY_TIER_FLOORS:
            world.tier += world.floor >= first
    world.room_size = 3 + band // 2 + band % 2 * below(world.dice, 2)


@scalar
def _spawn(world: Record, index: int, side: int) -> None:
    body = world.body
    body.x, body.z = from_doorway(world, world.rooms[index], side, -TILE / 2 - SPAWN_INSET, 0.0)
    body.y = body.speed_x = body.speed_y = body.speed_z = body.stride = 0.0
    body.heading = body.facing = opposite(side) * math.pi / 2
    body.room, body.support, body.grounded = index, NOTHING, True


@scalar
def open_floor(world: Record, pillars: bool, scattered: bool) -> None:
    """Furnish rooms that have their doors and tiles, light them, and stand the agent inside the entrance."""
    world.keys = world.ticks = 0
    for index in range(world.room_count):
        room = world.rooms[index]
        furnish(world, room, pillars, scattered)
        move_things(room, 0.0)
        for side in range(4):
            if room.doors[side].kind == Door.ENTRANCE:
                _spawn(world, index, side)
    draw_look(world)


@scalar
def build_floor(world: Record) -> None:
    open_stream(world, Purpose.PLAN)
    _draw_difficulty(world)
    draw_plan(world)
    open_stream(world, Purpose.CONTENTS)
    for index in range(world.room_count):
        room = world.rooms[index]
        draw_tiles(world, room)
        while things_needed(room.tiles, room.items, True) > MAX_THINGS:
            draw_tiles(world, room)
    open_floor(world, True, True)
