"""The boxes, cylinders and pictures that stand for a room's things and for the avatar."""

import math
from enum import IntEnum

from enactive.tower.compiled import scalar
from enactive.tower.geometry import clamp
from enactive.tower.motion import footing
from enactive.tower.rendering.canvas import MAX_PROPS, NEAR
from enactive.tower.rendering.surfaces import Surface, slot_of
from enactive.tower.rules import BODY_HEIGHT, TICK
from enactive.tower.state import NOTHING, Kind, Record

HIDE_AVATAR = 0.6  # With a shorter boom than this the head would fill the view.
STRIDE_LENGTH = 3.4
FLAME_PUFFS = 4


class Shape(IntEnum):
    BOX = 0
    CYLINDER = 1
    PICTURE = 2  # Always faces the camera.


@scalar
def _add(canvas: Record, shape: Shape, surface: Surface, place: tuple, extent: tuple) -> Record:
    """Append a prop, if it is in view, with a texture that just fits its height.

    `place` is (x, z, yaw) and `extent` is (half width, half depth, base, top).
    """
    prop = canvas.props[canvas.prop_count]
    east, north = place[0] - canvas.x, place[1] - canvas.z
    ahead, right = east * canvas.sin + north * canvas.cos, east * canvas.cos - north * canvas.sin
    prop.shape, prop.slot, prop.shadow = shape.value, slot_of(surface, canvas.theme), False
    prop.half_x, prop.half_z, prop.base, prop.top = extent
    prop.stretch = 1 / (prop.top - prop.base)
    prop.sin, prop.cos = (
        (canvas.sin, canvas.cos) if shape == Shape.PICTURE else (math.sin(place[2]), math.cos(place[2]))
    )
    prop.eye_right, prop.eye_ahead = north * prop.sin - east * prop.cos, -east * prop.sin - north * prop.cos

    # Its columns, from the rectangle around its footprint that is square to the camera.
    sin, cos = abs(prop.sin * canvas.cos - prop.cos * canvas.sin), abs(prop.cos * canvas.cos + prop.sin * canvas.sin)
    if shape == Shape.CYLINDER:
        sin, cos = 0.0, 1.0
    wide, deep = prop.half_x * cos + prop.half_z * sin, prop.half_x * sin + prop.half_z * cos
    if ahead + deep > NEAR and canvas.prop_count < MAX_PROPS - 1:
        near, far, size = canvas.focal / max(ahead - deep, NEAR), canvas.focal / (ahead + deep), float(canvas.size)
        prop.first = int(clamp(size / 2 + min((right - wide) * near, (right - wide) * far) + 0.5, 0.0, size))
        prop.last = int(clamp(size / 2 + max((right + wide) * near, (right + wide) * far) + 0.5, 0.0, size))
        canvas.prop_count += prop.last > prop.first
    return prop


@scalar
def _add_shadow(canvas: Record, x: float, z: float, radius: float, height: float) -> None:
    """It falls only on what has been painted before it."""
    count = canvas.prop_count
    _add(canvas, Shape.CYLINDER, Surface.ABYSS, (x, z, 0.0), (radius, radius, height - 1, height))
    canvas.props[count].shadow = True


@scalar
def _add_robot(canvas: Record, thing: Record) -> None:
    surface = Surface.FLAMER if thing.kind == Kind.FLAMER else Surface.CHASER
    surface = Surface.PATROLLER if thing.kind == Kind.PATROLLER else surface
    place, radius, neck = (thing.x, thing.z, thing.yaw), thing.half_x, 0.72 * thing.top
    _add_shadow(canvas, thing.x, thing.z, 1.3 * radius, 0.0)
    _add(canvas, Shape.CYLINDER, surface, place, (radius, radius, 0.0 if thing.kind == Kind.FLAMER else 0.2, neck))
    _add(canvas, Shape.CYLINDER, Surface.VISOR, place, (0.7 * radius, 0.7 * radius, neck, thing.top))
    muzzle = (thing.x + radius * math.sin(thing.yaw), thing.z + radius * math.cos(thing.yaw), thing.yaw)
    _add(canvas, Shape.BOX, surface, muzzle, (0.11, 0.25, 0.78, 1.0))


@scalar
def _add_flame(canvas: Record, thing: Record, seconds: float) -> None:
    """Puffs that swell as they stream away from the nozzle."""
    for puff in range(FLAME_PUFFS):
        along = (puff + 3 * seconds % 1) / FLAME_PUFFS
        reach, radius, height = (2 * along - 1) * thing.half_z, 0.25 + 0.3 * along, (thing.bottom + thing.top) / 2
        place = (thing.x + reach * math.sin(thing.yaw), thing.z + reach * math.cos(thing.yaw), 0.0)
        _add(canvas, Shape.PICTURE, Surface.FLAME, place, (radius, 0.0, height - radius, height + radius))


@scalar
def _surface_of(kind: int) -> Surface:
    if kind <= Kind.CUBE:
        return Surface.KEY if kind == Kind.KEY else Surface.ORB if kind == Kind.ORB else Surface.CUBE
    if kind <= Kind.PILLAR:
        return Surface.TARGET if kind == Kind.TARGET else Surface.PAD if kind == Kind.PAD else Surface.PILLAR
    if kind <= Kind.PLATFORM:
        return Surface.BLOCK if kind == Kind.BLOCK else Surface.PLATFORM
    return Surface.ARM if kind == Kind.ARM else Surface.SHOT


@scalar
def add_things(world: Record, room: Record, canvas: Record) -> None:
    for index in range(room.thing_count):
        thing = room.things[index]
        if not thing.present:
            continue
        place, surface = (thing.x, thing.z, thing.yaw), _surface_of(thing.kind)
        if thing.kind == Kind.FLAME:
            _add_flame(canvas, thing, world.ticks * TICK)
        elif thing.kind == Kind.SHOT or thing.kind <= Kind.ORB:
            ground = 0.0 if thing.anchor == NOTHING else room.things[thing.anchor].top
            _add_shadow(canvas, thing.x, thing.z, 0.7 * thing.half_x, ground)
            _add(canvas, Shape.PICTURE, surface, place, (thing.half_x, 0.0, thing.bottom, thing.top))
        elif thing.deadly:
            _add_robot(canvas, thing)
        else:
            shape = Shape.CYLINDER if thing.is_round else Shape.BOX
            prop = _add(canvas, shape, surface, place, (thing.half_x, thing.half_z, thing.bottom, thing.top))
            if thing.kind == Kind.BLOCK or thing.kind == Kind.PLATFORM:
                prop.stretch = 1 / (2 * thing.half_x)


@scalar
def _add_limb(canvas: Record, body: Record, surface: Surface, right: float, ahead: float, extent: tuple) -> None:
    sin, cos = math.sin(body.facing), math.cos(body.facing)
    place = (body.x + right * cos + ahead * sin, body.z + ahead * cos - right * sin, body.facing)
    _add(canvas, Shape.BOX, surface, place, (extent[0], extent[1], body.y + extent[2], body.y + extent[3]))


@scalar
def add_avatar(world: Record, canvas: Record) -> None:
    """A walker in a coat, with a pack on its back. Its legs swing as it runs and tuck up in the air."""
    body = world.body
    if canvas.boom < HIDE_AVATAR:
        return
    _add_shadow(canvas, body.x, body.z, 0.36, footing(world, world.rooms[body.room])[0])
    _add_limb(canvas, body, Surface.PACK, 0.0, -0.18, (0.14, 0.07, 0.98, 1.36))
    _add_limb(canvas, body, Surface.COAT, 0.0, 0.0, (0.19, 0.11, 0.76, 1.42))
    for side in (-1.0, 1.0):
        swing = side * math.sin(math.tau * body.stride / STRIDE_LENGTH)
        lift = 0.22 * max(-swing, 0.0) if body.grounded else 0.25
        _add_limb(canvas, body, Surface.COAT, side * 0.245, -0.13 * swing, (0.05, 0.06, 0.84, 1.39))
        _add_limb(canvas, body, Surface.TROUSERS, side * 0.1, 0.2 * swing, (0.075, 0.08, lift, 0.8))
    head = Surface.FACE if math.cos(body.facing - body.heading) < -0.3 else Surface.HAIR
    _add(canvas, Shape.PICTURE, head, (body.x, body.z, 0.0), (0.16, 0.0, body.y + 1.4, body.y + BODY_HEIGHT))
