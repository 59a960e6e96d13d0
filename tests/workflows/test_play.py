import math

import pygame
import pytest

from enactive.workflows.play import action_for, play


def test_keys_become_actions():
    assert action_for({"w", "l", "space", "a"}) == [1, 2, 1, 2]
    assert action_for({"down", "left", "d"}) == [2, 1, 0, 1]
    assert action_for({"w", "s", "x"}) == [0, 0, 0, 0]


def test_held_and_tapped_keys_drive_the_game(monkeypatch):
    def played(*steps):
        script = iter([*steps, [pygame.event.Event(pygame.QUIT)]])
        monkeypatch.setattr(pygame.event, "get", lambda: next(script))
        return play(96, tower_seed=1)

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    down, up = (pygame.event.Event(kind, key=pygame.K_l) for kind in (pygame.KEYDOWN, pygame.KEYUP))
    start, end = played(), played([down], [], [up], [down, up], [pygame.event.Event(pygame.KEYDOWN, key=pygame.K_m)])
    assert end["time_remaining"] == 3000 - 5 * 5
    assert math.degrees(end["pose"][3] - start["pose"][3]) % 360 == pytest.approx(3 * 18)
