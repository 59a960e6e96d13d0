"""Where a column's ray meets a prop, and the strips that it paints there."""

import math

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.rendering.canvas import AMBIENT, NEAR, cutout, flat, light_facing, light_level, shadow, upright
from enactive.tower.rendering.props import Shape
from enactive.tower.state import Record


@scalar
def _meet_box(prop: Record, right: float, ahead: float) -> tuple[float, float, float, float]:
    """The depths at which a ray enters and leaves the footprint, and the normal where it enters, in the prop's axes."""
    side, face = math.copysign(prop.half_x, right), math.copysign(prop.half_z, ahead)
    per_right, per_ahead = 1 / right, 1 / ahead
    near_side, near_face = (-side - prop.eye_right) * per_right, (-face - prop.eye_ahead) * per_ahead
    far = min((side - prop.eye_right) * per_right, (face - prop.eye_ahead) * per_ahead)
    if near_side > near_face:
        return near_side, far, -math.copysign(1.0, right), 0.0
    return near_face, far, 0.0, -math.copysign(1.0, ahead)


@scalar
def _meet_cylinder(prop: Record, right: float, ahead: float) -> tuple[float, float, float, float]:
    per_length = 1 / (right**2 + ahead**2)
    middle = -(prop.eye_right * right + prop.eye_ahead * ahead) * per_length
    square = middle**2 - (prop.eye_right**2 + prop.eye_ahead**2 - prop.half_x**2) * per_length
    half_chord = math.sqrt(max(square, 0.0))
    near = middle - half_chord
    normal_right, normal_ahead = prop.eye_right + near * right, prop.eye_ahead + near * ahead
    return near, middle + half_chord, normal_right / prop.half_x, normal_ahead / prop.half_x


@scalar
def _paint_prop(canvas: Record, atlas: np.ndarray, prop: Record) -> None:
    right = canvas.ray_x * prop.cos - canvas.ray_z * prop.sin
    ahead = canvas.ray_x * prop.sin + canvas.ray_z * prop.cos
    per_width = 0.5 / prop.half_x
    if prop.shape == Shape.PICTURE:
        u = 0.5 + (prop.eye_right - prop.eye_ahead * right) * per_width
        cutout(canvas, atlas, -prop.eye_ahead, prop.base, prop.top, prop.slot, u)
        return
    box = prop.shape == Shape.BOX
    near, far, normal_right, normal_ahead = _meet_box(prop, right, ahead) if box else _meet_cylinder(prop, right, ahead)
    if not far > max(near, NEAR):
        return
    if prop.shadow:
        shadow(canvas, prop.top, max(near, NEAR), far)
        return
    per_depth = 0.5 / prop.half_z
    u, v = 0.5 + prop.eye_right * per_width, 0.5 + prop.eye_ahead * per_depth
    mapping = (u, v, right * per_width, ahead * per_depth)
    if near > NEAR:
        if box:
            around = u + near * mapping[2] if normal_right == 0 else v + near * mapping[3]
        else:
            around = 0.5 + math.atan2(normal_right, normal_ahead) / math.tau
        normal_x = normal_right * prop.cos + normal_ahead * prop.sin
        normal_z = normal_ahead * prop.cos - normal_right * prop.sin
        light = light_facing(canvas, normal_x, normal_z)
        upright(canvas, near, prop.base, prop.top, prop.slot, around, prop.top, prop.stretch, light)
    if not prop.base <= canvas.y <= prop.top:
        height, light = (prop.top, light_level(canvas) + 30) if canvas.y > prop.top else (prop.base, 0.7 * AMBIENT)
        flat(canvas, height, max(near, NEAR), far, prop.slot, mapping, 2 * prop.half_x, light)


@scalar
def paint_props(canvas: Record, atlas: np.ndarray, first: int, last: int) -> None:
    for index in range(np.uint64(first), np.uint64(last)):
        prop = canvas.props[index]
        if prop.first <= canvas.column < prop.last:
            _paint_prop(canvas, atlas, prop)
