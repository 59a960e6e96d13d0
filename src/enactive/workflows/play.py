"""`enactive play`: the tower in a window, with the keyboard."""

import os
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from enactive.tower.rules import MIN_IMAGE_SIZE, TICK, TICKS_PER_STEP
from enactive.tower.state import Ending

HELP = "W/S move   A/D strafe   K/L or arrows turn   space jump   M map   R restart   Esc quit"
ENDINGS = {
    Ending.TIME: "Out of time",
    Ending.FELL: "You fell",
    Ending.KILLED: "A robot got you",
    Ending.TOP: "You reached the top",
}
# For each action branch, the keys for its options 1 and 2.
KEYS = [(("w", "up"), ("s", "down")), (("k", "left"), ("l", "right")), (("space",), ()), (("d",), ("a",))]
MAP_SHARE = 0.4
STEPS_PER_SECOND = round(1 / (TICK * TICKS_PER_STEP))


def action_for(held: set[str]) -> list[int]:
    """Opposite keys cancel."""
    return [(bool(held.intersection(first)) + 2 * bool(held.intersection(second))) % 3 for first, second in KEYS]


def play(size: int = 768, **settings: Any) -> dict[str, Any]:
    """Play until the window is closed, and return the last info. `settings` are those of `TowerSettings`."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError:
        raise ValueError("playing needs pygame; install it with: pip install pygame-ce") from None
    env: Any = gymnasium.make("enactive/Tower-v0", pixels=False, render_mode="rgb_array", video_size=size, **settings)
    info, earned, show_map = env.reset()[1], 0.0, False
    held: set[str] = set()
    try:
        pygame.display.init()
        pygame.font.init()
        if pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ:
            raise pygame.error("there is no display")
        window, clock = pygame.display.set_mode((size, size)), pygame.time.Clock()
        font = pygame.font.Font(None, max(size // 34, 12))
        pygame.display.set_caption("enactive")
        while True:
            tapped = set()  # A key that goes down and up between two steps still counts for one.
            for event in pygame.event.get():
                if event.type == pygame.KEYDOWN:
                    tapped.add(pygame.key.name(event.key))
                    held.add(pygame.key.name(event.key))
                elif event.type == pygame.KEYUP:
                    held.discard(pygame.key.name(event.key))
                if event.type == pygame.QUIT or "escape" in tapped:
                    return info
            show_map ^= "m" in tapped
            if "r" in tapped:
                info, earned = env.reset()[1], 0.0
            elif not info["ending"]:
                _, reward, _, _, info = env.step(action_for(held | tapped))
                earned += reward
            pygame.surfarray.blit_array(window, _picture(env, show_map).swapaxes(0, 1))
            window.blit(font.render(_status(info, earned), True, "white", "black"), (0, 0))
            window.blit(font.render(f" {HELP} ", True, "white", "black"), (0, size - font.get_height()))
            pygame.display.flip()
            clock.tick(STEPS_PER_SECOND)
    except pygame.error as error:
        raise ValueError(f"cannot open a window: {error}") from None
    finally:
        pygame.quit()


def _picture(env: Any, show_map: bool) -> np.ndarray:
    picture = env.render()
    if show_map:
        side = max(round(len(picture) * MAP_SHARE), MIN_IMAGE_SIZE)
        picture[:side, -side:] = env.unwrapped.moment().map(side)
    return picture


def _status(info: Mapping[str, Any], earned: float) -> str:
    seconds = info["time_remaining"] * TICK
    line = f" Floor {info['current_floor']}   keys {info['total_keys']}   {seconds:.0f} s   reward {earned:.1f} "
    return f"{line}  {ENDINGS[info['ending']]}: press R " if info["ending"] else line
