"""What the single and the vector environment share: their keywords, their episodes, and saving both."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from enactive.tower.head_start import attempts_over, next_head_start
from enactive.tower.interface import Interface
from enactive.tower.moment import Moment
from enactive.tower.rendering.renderer import render
from enactive.tower.settings import TowerSettings
from enactive.tower.state import Ending
from enactive.tower.worlds import Worlds

METADATA = {"render_modes": ["rgb_array"], "render_fps": 10}
STATE_HEADER = b"enactive-env-state 1"


class Episodes:
    """Worlds, the settings that each was last reset with, and the steps that each episode has lasted."""

    def __init__(self, count: int, render_mode: str | None, keywords: Mapping[str, Any]) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode is {render_mode!r}; it must be 'rgb_array' or None")
        fixed = {name: value for name, value in keywords.items() if name in Interface.model_fields}
        self.interface = Interface(**fixed)
        self.defaults = TowerSettings().changed({name: keywords[name] for name in keywords.keys() - fixed})
        self.worlds = Worlds(count)
        self.settings: list[TowerSettings] = []
        self.steps, self.head_starts = np.zeros(count, np.int64), np.zeros(count)
        for index in range(count):
            self.worlds.seed(index, None)

    def reset(self, chosen: Sequence[int], seeds: Sequence[int | None], options: Sequence[Mapping[str, Any]]) -> None:
        """Start the chosen worlds afresh. `seeds` and `options` have an entry for every world."""
        if len(chosen) < len(self.worlds):
            self._check_started()
        settings = {index: self.defaults.changed(options[index]) for index in chosen}
        for index in chosen:
            if seeds[index] is not None:
                self.worlds.seed(index, seeds[index])
            self.worlds.begin(index, settings[index])
            self.steps[index], self.head_starts[index] = 0, settings[index].head_start
        self.settings = [settings.get(index) or self.settings[index] for index in range(len(self.worlds))]

    def restart(self, chosen: np.ndarray) -> None:
        """The next episode of each chosen world, under the settings of its last. Only a head start changes."""
        for index in chosen.tolist():
            if share := self.settings[index].head_start:
                share = self.head_starts[index] = next_head_start(self.worlds.records[index], share)
                self.settings[index] = self.settings[index].changed({"head_start": share})
            self.worlds.begin(index, self.settings[index])
            self.steps[index] = 0

    def step(self, actions: Any) -> None:
        self._check_started()
        self.worlds.step(self.interface.branches(np.asarray(actions)))
        self.steps += 1

    def terminated(self) -> np.ndarray:
        return self.worlds.records["ending"] != Ending.NONE.value

    def truncated(self) -> np.ndarray:
        if not self.head_starts.any():
            return np.zeros(len(self.steps), bool)
        return attempts_over(self.worlds.records, self.head_starts, self.steps) & ~self.terminated()

    def video(self) -> np.ndarray:
        self._check_started()
        return render(self.worlds.records, self.interface.video_size or self.interface.size).image

    def moment(self, index: int) -> Moment:
        self._check_started()
        return Moment(self.worlds.records[[index]])

    def save(self) -> bytes:
        self._check_started()
        about = {"settings": [each.model_dump(mode="json") for each in self.settings], "steps": self.steps.tolist()}
        return b"\n".join([STATE_HEADER, json.dumps(about).encode(), self.worlds.save()])

    def restore(self, state: bytes) -> None:
        try:
            header, about, worlds = state.split(b"\n", 2)
            if header != STATE_HEADER:
                raise ValueError(f"it does not begin with {STATE_HEADER.decode()!r}")
            settings, steps = (json.loads(about)[name] for name in ("settings", "steps"))
            settings = [TowerSettings(**each) for each in settings]
            self.worlds.restore(worlds)
        except (ValueError, KeyError) as error:
            raise ValueError(f"cannot restore this state: {error}") from None
        self.settings, self.steps[:] = settings, steps
        self.head_starts[:] = [each.head_start for each in settings]

    def _check_started(self) -> None:
        if not self.settings:
            raise ResetNeeded("call reset() or set_state() first")
