"""The floor plan: the mission's rooms on a square grid, with doors between them."""

from enactive.tower.chance import below
from enactive.tower.compiled import scalar
from enactive.tower.generation.mission import END, START, add_room, draw_mission, is_gate
from enactive.tower.geometry import SIDE_X, SIDE_Z, opposite
from enactive.tower.state import NOTHING, Door, Record, Role

MAX_CONNECTING_ROOMS = 3


@scalar
def _clear_plan(world: Record) -> None:
    for index in range(len(world.rooms)):
        room = world.rooms[index]
        room.rank = room.cell_x = room.cell_z = 0
        for side in range(4):
            room.doors[side].kind, room.doors[side].neighbour = Door.NONE.value, NOTHING
    world.room_count = 0


@scalar
def _beside(world: Record, index: int, side: int) -> int:
    """The placed room next to this one on the grid, joined to it or not. `rank` counts placed rooms from 1."""
    room = world.rooms[index]
    for other in range(world.room_count):
        candidate = world.rooms[other]
        east, north = candidate.cell_x - room.cell_x, candidate.cell_z - room.cell_z
        if candidate.rank > 0 and east == SIDE_X[side] and north == SIDE_Z[side]:
            return other
    return NOTHING


@scalar
def _join(world: Record, first: int, side: int, second: int, near: Door, far: Door) -> None:
    """Put `second` on `side` of `first`, with a leaf at each end of the doorway."""
    host, guest = world.rooms[first], world.rooms[second]
    guest.cell_x, guest.cell_z = host.cell_x + SIDE_X[side], host.cell_z + SIDE_Z[side]
    host.doors[side].kind, host.doors[side].neighbour = near.value, second
    guest.doors[opposite(side)].kind, guest.doors[opposite(side)].neighbour = far.value, first


@scalar
def _may_host(world: Record, host: int, index: int, rank: int) -> bool:
    room, candidate = world.rooms[index], world.rooms[host]
    if world.settings.allowed_floors == 0 or world.rooms[room.parent].role == Role.PUZZLE:
        return host == room.parent
    if host == START:  # It has one way on.
        return rank == 2
    return candidate.rank > 0 and host != END and candidate.zone == room.zone - is_gate(world, index)


@scalar
def _place(world: Record, index: int, rank: int) -> bool:
    """Attach a room to a random free side of any placed room from which it may be entered."""
    host = side = options = 0
    for candidate in range(world.room_count):
        if _may_host(world, candidate, index, rank):
            for wall in range(4):
                if _beside(world, candidate, wall) == NOTHING:
                    options += 1
                    if below(world.dice, options) == 0:
                        host, side = candidate, wall
    if options == 0:
        return False
    room = world.rooms[index]
    lock = Door.LOCKED if room.role == Role.LOCK else Door.ORDINARY
    if world.rooms[room.parent].role == Role.PUZZLE:
        _join(world, host, side, index, Door.PUZZLE, lock)
    else:
        _join(world, host, side, index, lock, Door.ORDINARY)
    room.rank = rank
    return True


@scalar
def _next_to_place(world: Record) -> int:
    """Zone by zone and breadth first."""
    best, best_order = NOTHING, 0
    for index in range(world.room_count):
        room = world.rooms[index]
        order = room.zone * len(world.rooms) + room.depth
        if room.rank == 0 and (best == NOTHING or order < best_order):
            best, best_order = index, order
    return best


@scalar
def _add_return(world: Record, lever: int) -> bool:
    """Walk out from the lever room, adding rooms, until a one-way door can lead back to an earlier part."""
    origin, current = world.rooms[lever], lever
    for connecting in range(MAX_CONNECTING_ROOMS + 1):
        free, first = NOTHING, below(world.dice, 4)
        for turn in range(4):
            side = (first + turn) % 4
            other = _beside(world, current, side)
            if other == NOTHING:
                free = side
            elif other > END and world.rooms[current].doors[side].kind == Door.NONE:
                target = world.rooms[other]
                if target.zone < origin.zone or (origin.zone == 0 and target.rank < origin.rank):
                    _join(world, current, side, other, Door.ONE_WAY, Door.BARRED)
                    return True
        if free == NOTHING or connecting == MAX_CONNECTING_ROOMS or world.room_count == len(world.rooms):
            break
        added = add_room(world, Role.PLAIN, current)
        world.rooms[added].zone, world.rooms[added].rank = origin.zone, world.room_count
        _join(world, current, free, added, Door.ORDINARY, Door.ORDINARY)
        current = added
    return False


@scalar
def _add_outer_door(world: Record, index: int, kind: Door) -> None:
    doors, side = world.rooms[index].doors, below(world.dice, 4)
    while doors[side].kind != Door.NONE:
        side = below(world.dice, 4)
    doors[side].kind = kind.value


@scalar
def _try_plan(world: Record) -> bool:
    _clear_plan(world)
    draw_mission(world)
    world.rooms[START].rank = 1
    for rank in range(2, world.room_count + 1):
        if not _place(world, _next_to_place(world), rank):
            return False
    for index in range(world.room_count):
        if world.rooms[index].role == Role.LEVER and not _add_return(world, index):
            return False
    return True


@scalar
def draw_plan(world: Record) -> None:
    """Fill a blank floor with rooms that have cells and doors. A plan that boxes itself in is drawn again."""
    while not _try_plan(world):
        pass
    _add_outer_door(world, START, Door.ENTRANCE)
    _add_outer_door(world, min(END, world.room_count - 1), Door.EXIT)
