"""The explorer's checkpoints: the same frames through the actor at each stage of its training."""

import numpy as np

from enactive.analysis.codes import sample_frames, varies
from enactive.analysis.dimension import aligned_places
from enactive.analysis.similarity import similarity
from enactive.data.scenes import Checkpoint, Curve, Training
from enactive.data.sources import ANALYSED_LAYER, Source
from enactive.workflows.explorer_codes import activations

MOST_FRAMES, FEWEST_FRAMES = 400, 10


def training_frames(source: Source, room: int) -> np.ndarray:
    """Some of the frames that the history holds, for `room` codes in all. None if it does not fit the actor."""
    history, actor = source.behaviour and source.behaviour.history, source.networks[0]
    if history and actor.role == "actor" and ANALYSED_LAYER in history.layers:
        checkpoints, count, width = history.layers[ANALYSED_LAYER].shape
        frames = np.arange(0, source.frames, _stride(source, count))
        if (len(frames), width) == (count, actor.code.shape[1]):
            return frames[sample_frames(count, np.clip(room // checkpoints, FEWEST_FRAMES, MOST_FRAMES))]
    return np.array([], int)


def _stride(source: Source, count: int) -> int:
    return -(-source.frames // count)


def prepare_training(source: Source, chosen: np.ndarray, frames: np.ndarray, units: np.ndarray) -> Training:
    """`chosen` are the `training_frames`, and `frames` all that the scene shows."""
    run = source.behaviour
    assert run is not None and run.history is not None
    codes, steps = run.history.layers[ANALYSED_LAYER], run.history.steps
    rows = chosen // _stride(source, codes.shape[1])
    likeness = similarity({(str(stage), ""): code[rows] for stage, code in enumerate(codes)})["cka"][-len(codes) :]
    score, competence = ("floor", run.history.mean_floor) if run.in_tower else ("reward", run.history.mean_reward)
    curves = [
        (f"Mean {score} in training", False, competence),
        ("Units active in a frame", True, (codes > 0).mean((1, 2))),
        ("Dead units", False, [(~varies(code)).sum() for code in codes]),
        ("Likeness to the last code (CKA)", False, likeness),
    ]
    return Training(
        frames=np.searchsorted(frames, chosen).astype(np.int32),
        checkpoints=[
            Checkpoint(step=int(step), activations=activations(code, rows, units), places=places.astype(np.float32))
            for step, code, places in zip(steps, codes, aligned_places(codes[:, rows]), strict=True)
        ],
        curves=[
            Curve(name=name, share=share, values=np.asarray(values, np.float32))
            for name, share, values in curves
            if np.isfinite(values).any()
        ],
    )
