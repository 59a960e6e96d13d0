"""A batch of worlds: the checked, Python side of the game's kernels. Nothing here draws."""

import zlib

import numpy as np

from enactive.tower.floor_files import begin_written, read_floor
from enactive.tower.game import advance, build
from enactive.tower.head_start import give_head_start
from enactive.tower.rules import ACTIONS, MAX_KEYS
from enactive.tower.settings import TowerSettings
from enactive.tower.state import WORLD, Ending

MAX_WORLDS = 8192
BRANCHES = np.array([len(options) for options in ACTIONS.values()])
VECTOR_SIZE = MAX_KEYS + 3
STATE_HEADER = b"enactive-tower-state 1\n"
ROOM_BYTES = slice(WORLD.fields["rooms"][1], WORLD.fields["rooms"][1] + WORLD["rooms"].itemsize)  # type: ignore[index]


class Worlds:
    """`records` is [N] of `state.WORLD`. A world stands still from the end of an episode until `begin`."""

    def __init__(self, count: int) -> None:
        if not 1 <= count <= MAX_WORLDS:
            raise ValueError(f"the number of worlds is {count}; it must be from 1 to {MAX_WORLDS}")
        self.records = np.zeros(count, WORLD)
        self.records["ending"] = Ending.TIME

    def __len__(self) -> int:
        return len(self.records)

    def seed(self, index: int, seed: int | None) -> None:
        """Fix the sequence of towers that one world will draw; None takes it from the system's entropy."""
        self.records["towers"]["state"][index] = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]

    def begin(self, index: int, settings: TowerSettings) -> None:
        """Start a new episode in one world."""
        index = range(len(self))[index]
        written = read_floor(settings.floor_file) if settings.floor_file else None  # A bad file changes nothing.
        stored = self.records["settings"]
        stored[index] = settings.as_record(stored)
        self._clear(index)
        if written:
            begin_written(self.records, index, written)
        else:
            build(self.records, index, True)
        if settings.head_start:
            give_head_start(self.records[index], settings.head_start)

    def step(self, actions: np.ndarray) -> None:
        """Play [N, 4] actions: move, camera, jump and strafe."""
        if actions.shape != (len(self), len(BRANCHES)) or actions.dtype.kind not in "iub":
            raise ValueError(
                f"actions must be integers of shape {(len(self), len(BRANCHES))}, not {actions.dtype} {actions.shape}"
            )
        actions = np.ascontiguousarray(actions, np.int64)
        wrong = actions.view(np.uint64) >= BRANCHES
        if wrong.any():
            bad = actions[wrong.any(axis=1)][0].tolist()
            raise ValueError(f"the action {bad} is out of range: its branches have {BRANCHES.tolist()} options")
        advance(self.records, actions)
        for index in self.records["climbed"].nonzero()[0].tolist():
            if self.records["ending"][index] == Ending.NONE:
                self._clear(index)
                build(self.records, index, False)

    def _clear(self, index: int) -> None:
        self.records[index : index + 1].view(np.uint8)[ROOM_BYTES] = 0

    def vectors(self) -> np.ndarray:
        """[N, 8]: the number of keys, one-hot, then the time left and the floor."""
        vectors = np.zeros((len(self), VECTOR_SIZE), np.float32)
        vectors[np.arange(len(self)), self.records["keys"]] = 1
        vectors[:, -2] = np.maximum(self.records["time"], 0)
        vectors[:, -1] = self.records["floor"]
        return vectors

    def save(self) -> bytes:
        return STATE_HEADER + zlib.compress(self.records.view(np.uint8).data, 1)

    def restore(self, saved: bytes) -> None:
        if not saved.startswith(STATE_HEADER):
            raise ValueError("this is not a tower state that this version of enactive can read")
        try:
            content = zlib.decompress(saved[len(STATE_HEADER) :])
        except zlib.error as error:
            raise ValueError(f"the saved tower state is damaged ({error})") from None
        if len(content) != self.records.nbytes:
            raise ValueError(f"the saved state has {len(content) / WORLD.itemsize:g} worlds and this has {len(self)}")
        self.records.view(np.uint8)[:] = np.frombuffer(content, np.uint8)
