"""A floor's theme and sun. They draw on streams of their own and change nothing but the picture."""

import math

from enactive.tower.chance import Purpose, below, open_stream, uniform
from enactive.tower.compiled import scalar
from enactive.tower.state import Record, Theme

THEMES = len(Theme)
SUN_BANDS = ((23.0, 77.0), (109.0, 164.0), (199.0, 243.0), (291.0, 337.0))  # Degrees of bearing.
AMBIENT, SUNLESS_AMBIENT = 0.31, 0.5


@scalar
def _draw_theme(world: Record) -> int:
    settings, theme, options = world.settings, world.settings.default_theme, 0
    if settings.visual_theme == 1:  # Ten floors of one theme, then ten that toss a coin with the next.
        band = world.floor // 10
        theme = min(band // 2 + band % 2 * below(world.dice, 2), THEMES - 1)
    elif settings.visual_theme == 2:
        for candidate in range(THEMES):
            if settings.theme_pool >> candidate & 1:
                options += 1
                if below(world.dice, options) == 0:
                    theme = candidate
    return theme


@scalar
def draw_light(look: Record, dice: Record, lighting_type: int) -> None:
    extreme = lighting_type == 2
    look.ambient = AMBIENT if lighting_type else SUNLESS_AMBIENT
    look.sun_bearing = math.radians(uniform(dice, *SUN_BANDS[below(dice, 4)]))
    look.sun_elevation = math.radians(uniform(dice, 0.0, 90.0) if extreme else uniform(dice, 23.0, 77.0))
    look.sun_strength = uniform(dice, 0.0, 10.0) if extreme else uniform(dice, 3.0, 7.0) * lighting_type
    for channel in range(3):
        look.sun_colour[channel] = uniform(dice, 0.0 if extreme else 0.8 if channel else 0.65, 1.0)


@scalar
def draw_look(world: Record) -> None:
    open_stream(world, Purpose.THEME)
    world.look.theme = _draw_theme(world)
    open_stream(world, Purpose.LIGHT)
    draw_light(world.look, world.dice, world.settings.lighting_type)
