"""What stands on each tile of a room, drawn by the floor's tier. Every tile that is not a bare pit can be reached."""

import numpy as np

from enactive.tower.chance import below, happens, weighted
from enactive.tower.compiled import scalar
from enactive.tower.geometry import SIDE_X, SIDE_Z, door_tile
from enactive.tower.rules import MAX_TILES
from enactive.tower.state import Door, Kind, Record, Role, Tile


def _by_tier(*additions: dict[Tile, float]) -> np.ndarray:
    """[tier, Tile] weights. Each tier keeps those of the tier below and changes the ones that it names."""
    table = np.zeros((len(additions), len(Tile)))
    for tier, weights in enumerate(additions):
        table[tier:, list(weights)] = list(weights.values())
    return table


# The weights of an ordinary tile, of a tile in a key room that is mostly pits, and of the tile under a key.
ORDINARY = _by_tier(
    {Tile.FLAT: 14},
    {Tile.LOW_STACK: 1.5, Tile.HIGH_STACK: 1.5, Tile.TALL_BLOCK: 2, Tile.TURNING_STACK: 0.5},
    {Tile.SINKING: 1.5, Tile.RISING: 1.5},
    {Tile.PIT: 4, Tile.ISLAND: 2, Tile.ARM: 1.5},
    {Tile.PIT: 5, Tile.BOBBING: 1},
    {Tile.PIT: 7},
    {Tile.PIT: 8},
    {},
)
CHASM = _by_tier({Tile.PIT: 6, Tile.ISLAND: 2, Tile.BOBBING: 1, Tile.SINKING: 0.5})[0]
UNDER_KEY = _by_tier(
    {Tile.FLAT: 5},
    {Tile.LOW_STACK: 2, Tile.HIGH_STACK: 2, Tile.TALL_BLOCK: 1},
    {Tile.SINKING: 1.5, Tile.RISING: 1.5},
    {Tile.ISLAND: 3, Tile.TURNING_STACK: 1},
    {Tile.ISLAND: 5, Tile.BOBBING: 2},
    {},
    {},
    {},
)
OPTIONAL = 1 / 3  # The chance of each optional orb and robot.
CHASM_CHANCE = 0.6
PUZZLE_PIT_CHANCE = 0.25
FERRY_CHANCE = 0.5
ATTEMPTS = 20


@scalar
def _bit(row: int, column: int) -> int:
    """Sets of tiles are bit masks."""
    return 1 << (row * MAX_TILES + column)


@scalar
def _free_tile(world: Record, taken: int) -> tuple[int, int]:
    """A random tile outside `taken`. Callers leave at least one."""
    while True:
        row, column = below(world.dice, world.room_size), below(world.dice, world.room_size)
        if not taken & _bit(row, column):
            return row, column


@scalar
def _add_shuttle(world: Record, room: Record, taken: int, eastward: Tile, lane: Tile) -> int:
    """Lay a ferry or a patrol over two free tiles side by side, and return the tiles taken."""
    for _ in range(ATTEMPTS):
        row, column, north = (
            below(world.dice, world.room_size),
            below(world.dice, world.room_size),
            below(world.dice, 2),
        )
        far_row, far_column = row + north, column + 1 - north
        both = _bit(row, column) | _bit(far_row, far_column)
        if max(far_row, far_column) < world.room_size and not taken & both:
            room.tiles[row, column], room.tiles[far_row, far_column] = eastward.value + north, lane.value
            return taken | both
    return taken


@scalar
def _add_enemies(world: Record, room: Record, taken: int) -> int:
    tier, dice = world.tier, world.dice
    if tier >= 5 and happens(dice, OPTIONAL):
        row, column = _free_tile(world, taken)
        room.tiles[row, column] = Tile.FLAMER.value
        taken |= _bit(row, column)
    if (tier >= 6 or (tier == 5 and world.room_size == 5 and room.role == Role.KEY)) and happens(dice, OPTIONAL):
        taken = _add_shuttle(world, room, taken, Tile.PATROL_EAST, Tile.FLAT)
    if tier >= 7 and room.role != Role.PUZZLE and happens(dice, OPTIONAL):
        row, column = _free_tile(world, taken)
        room.tiles[row, column] = Tile.CHASER.value
        taken |= _bit(row, column)
    return taken


@scalar
def _reached(world: Record, start: int, blocked: int) -> int:
    """The tiles connected to those in `start` without crossing `blocked`."""
    reached, before = start, 0
    while reached != before:
        before = reached
        for row in range(world.room_size):
            for column in range(world.room_size):
                if _borders(world, reached, row, column) and not blocked & _bit(row, column):
                    reached |= _bit(row, column)
    return reached


@scalar
def _borders(world: Record, tiles: int, row: int, column: int) -> bool:
    for side in range(4):
        next_row, next_column = row + SIDE_Z[side], column + SIDE_X[side]
        if (
            0 <= next_row < world.room_size
            and 0 <= next_column < world.room_size
            and tiles & _bit(next_row, next_column)
        ):
            return True
    return False


@scalar
def _bridge(world: Record, room: Record, start: int, bridge: Tile) -> None:
    """Turn bare pits into `bridge` until every tile that is not one is connected to `start`.

    A flat bridge is for the cube, so it goes round flamers: a flame sweeps the whole width of its tile.
    """
    while True:
        pits = flamers = everything = 0
        for row in range(world.room_size):
            for column in range(world.room_size):
                everything |= _bit(row, column)
                if room.tiles[row, column] == Tile.PIT:
                    pits |= _bit(row, column)
                elif room.tiles[row, column] == Tile.FLAMER and bridge == Tile.FLAT:
                    flamers |= _bit(row, column)
        reached = _reached(world, start, pits | flamers)
        if reached | pits | flamers == everything:
            return
        row, column = _free_tile(world, ~pits)
        while not _borders(world, reached, row, column):
            row, column = _free_tile(world, ~pits)
        room.tiles[row, column] = bridge.value


@scalar
def _draw_puzzle(world: Record, room: Record, taken: int, start: int) -> None:
    """A cube, its target and the reset pad on random tiles, joined by flat ground that the cube can cross."""
    for item in (Kind.CUBE, Kind.TARGET, Kind.PAD):
        row, column = _free_tile(world, taken)
        room.items[row, column] = item.value
        taken |= _bit(row, column)
    taken = _add_enemies(world, room, taken)
    for row in range(world.room_size):
        for column in range(world.room_size):
            if world.tier >= 4 and not taken & _bit(row, column) and happens(world.dice, PUZZLE_PIT_CHANCE):
                room.tiles[row, column] = Tile.PIT.value
    _bridge(world, room, start, Tile.FLAT)


@scalar
def draw_tiles(world: Record, room: Record) -> None:
    """Fill `room.tiles` and `room.items`. The tile inside each door stays plain ground."""
    tier, dice = world.tier, world.dice
    for row in range(world.room_size):
        for column in range(world.room_size):
            room.tiles[row, column], room.items[row, column] = Tile.FLAT.value, Kind.NONE.value
    doors = start = 0
    for side in range(4):
        if room.doors[side].kind != Door.NONE:
            row, column = door_tile(world, side)
            start = _bit(row, column)
            doors |= start
    if room.role == Role.PUZZLE:
        _draw_puzzle(world, room, doors, start)
        return
    taken = doors
    if room.role == Role.KEY:
        row, column = _free_tile(world, taken)
        room.tiles[row, column], room.items[row, column] = weighted(dice, UNDER_KEY[tier]), Kind.KEY.value
        taken |= _bit(row, column)
    taken = _add_enemies(world, room, taken)
    if tier >= 5 and happens(dice, FERRY_CHANCE):
        taken = _add_shuttle(world, room, taken, Tile.FERRY_EAST, Tile.FERRY_LANE)
    chasm = tier >= 4 and room.role == Role.KEY and happens(dice, CHASM_CHANCE)
    for row in range(world.room_size):
        for column in range(world.room_size):
            if not taken & _bit(row, column):
                room.tiles[row, column] = weighted(dice, CHASM if chasm else ORDINARY[tier])
    _bridge(world, room, start, Tile.ISLAND)
    for _ in range(world.room_size - 1 if tier > 0 else 0):
        row, column = _free_tile(world, doors)
        if happens(dice, OPTIONAL) and not taken & _bit(row, column) and holds_items(room.tiles[row, column]):
            room.items[row, column] = Kind.ORB.value


@scalar
def holds_items(tile: int) -> bool:
    """Whether a key or an orb can rest on this tile."""
    return tile <= Tile.RISING or Tile.ISLAND <= tile <= Tile.FERRY_NORTH
