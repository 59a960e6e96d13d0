"""How platforms, arms, flames and the items on them move, whatever the agent does."""

import math

from enactive.tower.compiled import scalar
from enactive.tower.rules import MOVER_TURNAROUND, PICKUP_HOVER, PICKUP_RADIUS, TICK
from enactive.tower.state import NOTHING, Kind, Record

NOZZLE = 0.3  # From a robot's axis to the start of its flame.


@scalar
def _ease(thing: Record, seconds: float) -> None:
    """Close a fixed share of the way to one end each second, and turn round near it."""
    goal = 1.0 if thing.outbound else 0.0
    change = (goal - thing.phase) * thing.rate * seconds
    thing.phase += change
    thing.speed_x, thing.speed_z = change * thing.travel_x / TICK, change * thing.travel_z / TICK
    thing.x = thing.home_x + thing.phase * thing.travel_x
    thing.z = thing.home_z + thing.phase * thing.travel_z
    thing.top = thing.home_top + thing.phase * thing.travel_y
    if abs((goal - thing.phase) * (thing.travel_x + thing.travel_y + thing.travel_z)) < MOVER_TURNAROUND:
        thing.outbound = not thing.outbound


@scalar
def _follow(room: Record, thing: Record) -> None:
    """Keep a flame at its nozzle, and a key or an orb over what it rests on."""
    ground = 0.0
    if thing.anchor != NOTHING:
        anchor = room.things[thing.anchor]
        thing.x, thing.z, ground = anchor.x, anchor.z, anchor.top
        if thing.kind == Kind.FLAME:
            thing.yaw = anchor.yaw
            thing.x += (NOZZLE + thing.half_z) * math.sin(anchor.yaw)
            thing.z += (NOZZLE + thing.half_z) * math.cos(anchor.yaw)
            return
    thing.bottom = ground + PICKUP_HOVER
    thing.top = thing.bottom + 2 * PICKUP_RADIUS


@scalar
def move_things(room: Record, seconds: float) -> None:
    """Advance by one tick, or with no seconds only put each thing where its phase says."""
    for index in range(room.thing_count):
        thing = room.things[index]
        if thing.rate > 0:
            _ease(thing, seconds)
        if thing.spin != 0:
            thing.yaw = (thing.yaw + thing.spin * seconds) % math.tau
        if thing.anchor != NOTHING or thing.kind <= Kind.ORB:
            _follow(room, thing)
