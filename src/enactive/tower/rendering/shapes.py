"""Where a band's rays meet a prop, and the strips that they paint there."""

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.rendering.canvas import NEAR, Rays, at_least, at_most, only, signed
from enactive.tower.rendering.lanes import LANES, Lanes, counting_from, floats, square_root, where
from enactive.tower.rendering.light import AMBIENT, light_facing, light_level
from enactive.tower.rendering.props import Shape
from enactive.tower.rendering.strips import cutout, flat, shadow, upright
from enactive.tower.state import Record

# Of t, t^3, t^5 and t^7 in arctan t, in turns: a least-squares fit from 0 to 1, far nearer than a texel.
_TANGENTS = np.linspace(0, 1, 99)
ARCTANGENT = tuple(np.polynomial.polynomial.polyfit(_TANGENTS, np.arctan(_TANGENTS) / (2 * np.pi), [1, 3, 5, 7])[1::2])


@scalar
def _bearing(right: Lanes, ahead: Lanes) -> Lanes:
    """`math.atan2`, in turns."""
    tangent = at_most(abs(right), abs(ahead)) / at_least(abs(right), abs(ahead))
    square = tangent * tangent
    turns = tangent * (ARCTANGENT[0] + square * (ARCTANGENT[1] + square * (ARCTANGENT[2] + square * ARCTANGENT[3])))
    turns = where(abs(right) > abs(ahead), 0.25 - turns, turns)
    return signed(where(ahead < 0, 0.5 - turns, turns), right)


@scalar
def _meet_box(prop: Record, right: Lanes, ahead: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The depths at which a ray enters and leaves the footprint, and the normal where it enters, in the prop's axes."""
    side, face = signed(prop.half_x, right), signed(prop.half_z, ahead)
    per_right, per_ahead = 1 / right, 1 / ahead
    near_side, near_face = (-side - prop.eye_right) * per_right, (-face - prop.eye_ahead) * per_ahead
    far = at_most((side - prop.eye_right) * per_right, (face - prop.eye_ahead) * per_ahead)
    by_side = near_side > near_face
    normal = where(by_side, -signed(1.0, right), 0.0), where(by_side, 0.0, -signed(1.0, ahead))
    return at_least(near_side, near_face), far, normal[0], normal[1]


@scalar
def _meet_cylinder(prop: Record, right: Lanes, ahead: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    per_length = 1 / (right * right + ahead * ahead)
    middle = -(prop.eye_right * right + prop.eye_ahead * ahead) * per_length
    miss = prop.eye_right * ahead - prop.eye_ahead * right
    half_chord = square_root(at_least((prop.half_x**2 - miss * miss * per_length) * per_length, 0.0))
    near = middle - half_chord
    normal_right, normal_ahead = prop.eye_right + near * right, prop.eye_ahead + near * ahead
    return near, middle + half_chord, normal_right * (1 / prop.half_x), normal_ahead * (1 / prop.half_x)


@scalar
def _paint_prop(canvas: Record, rays: Rays, atlas: np.ndarray, prop: Record) -> None:
    right, ahead = rays.x * prop.cos - rays.z * prop.sin, rays.x * prop.sin + rays.z * prop.cos
    per_width = 0.5 / prop.half_x
    if prop.shape == Shape.PICTURE:
        across = 0.5 + (prop.eye_right - prop.eye_ahead * right) * per_width
        cutout(canvas, rays, atlas, floats(-prop.eye_ahead), (prop.base, prop.top), prop.slot, across)
        return
    box = prop.shape == Shape.BOX
    near, far, normal_right, normal_ahead = _meet_box(prop, right, ahead) if box else _meet_cylinder(prop, right, ahead)
    front = at_least(near, NEAR)
    rays = only(rays, far > front)
    if prop.shadow:
        shadow(canvas, rays, prop.top, front, far)
        return
    per_depth = 0.5 / prop.half_z
    u, v = 0.5 + prop.eye_right * per_width, 0.5 + prop.eye_ahead * per_depth
    u_gain, v_gain = right * per_width, ahead * per_depth
    if box:
        around = where(normal_right == 0, u + near * u_gain, v + near * v_gain)
    else:
        around = 0.5 + _bearing(normal_right, normal_ahead)
    normal_x = normal_right * prop.cos + normal_ahead * prop.sin
    light = light_facing(canvas, normal_x, normal_ahead * prop.cos - normal_right * prop.sin)
    span, texture = (floats(prop.base), prop.top), (prop.slot, around, prop.top, prop.stretch)
    upright(canvas, only(rays, near > NEAR), front, span, texture, light)
    if not prop.base <= canvas.y <= prop.top:
        height, level = (prop.top, light_level(canvas) + 30) if canvas.y > prop.top else (prop.base, 0.7 * AMBIENT)
        flat(canvas, rays, height, (front, far), (prop.slot, u, v, u_gain, v_gain), 2 * prop.half_x, level)


@scalar
def paint_props(canvas: Record, rays: Rays, atlas: np.ndarray, first: int, last: int) -> None:
    columns = counting_from(canvas.column)
    for index in range(np.uint64(first), np.uint64(last)):
        prop = canvas.props[index]
        if prop.first < canvas.column + LANES and canvas.column < prop.last:
            _paint_prop(canvas, only(rays, (columns >= prop.first) & (columns < prop.last)), atlas, prop)
