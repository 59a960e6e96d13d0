"""Choose the frames that the explorer has room for, and prepare a scene from each file with images."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from PIL import Image

from enactive.analysis.actions import action_classes, action_combinations
from enactive.analysis.codes import episode_runs, sample_frames
from enactive.analysis.prototypes import REFERENCE_FRAMES
from enactive.data.recording import Recording
from enactive.data.results import LOSSLESS, encode_picture
from enactive.data.scenes import Names, Scene, Strip, Timeline
from enactive.data.sources import Behaviour, Source
from enactive.workflows.comparisons import NOT_A_CONCEPT
from enactive.workflows.explorer_codes import MOST_FEATURES, Choice, prepare_code, shown_units
from enactive.workflows.explorer_floors import prepare_floors
from enactive.workflows.explorer_training import prepare_training, training_frames
from enactive.workflows.pieces import job_pool

BUDGET = 11_000_000  # Bytes for all scenes, before base64 adds a third.
RECORDING_WEIGHT = 4  # A recording's part of the budget, against a stimulus set's 1.
PREVIEW_SHARE, TRAINING_SHARE, FLOOR_SHARE = 0.2, 0.12, 0.03  # The most that each takes of a scene's part.
BYTES_PER_NUMBER = 0.7  # Of an activation or a feature once deflated: about 0.6 for trained codes, 0.8 for noise.
UNIT_BYTES = 100  # For a unit's highest and lowest frames. Each of its selectivities takes about one more.
PICTURE_SIDE, PREVIEW_QUALITY = 128, 50
PICTURE_QUALITIES = (LOSSLESS, 90, 75)  # The best at which every frame fits, or else the last.
PROBES = 32  # Frames that are encoded to see how large a picture is.
FEWEST_FRAMES = 40
MOST_LABELS = 100
SPACING = 10  # Frames, so that a list of the best is not one moment many times.


def has_images(source: Source) -> bool:
    if not source.recorded:
        return False
    with Recording(source.path) as recording:
        return "images" in recording


def prepare_scenes(
    sources: Sequence[Source], compared: Sequence[Source], tables: Mapping[str, pd.DataFrame]
) -> list[Scene]:
    """Recordings come first. `tables` hold the t-SNE maps and clusters of `sources`, but not of those only compared."""
    files = {source.path: source for source in [*sources, *compared] if has_images(source)}
    shown = sorted(files.values(), key=lambda source: source.behaviour is None)
    weights = [RECORDING_WEIGHT if source.behaviour else 1 for source in shown]
    analysed = {source.path for source in sources}
    return [
        _scene(source, tables if source.path in analysed else {}, BUDGET * weight / sum(weights))
        for source, weight in zip(shown, weights, strict=True)
    ]


def choose_frames(total: int, room: int, needed: np.ndarray, in_time: bool) -> tuple[np.ndarray, np.ndarray, int]:
    """The frames to show, a random sample among them, and how many run from the start without a gap.

    The sample is part of the t-SNE map's. In a recording it gets half the room, and the start gets what is left.
    """
    room = max(room - len(needed), FEWEST_FRAMES) if room < total else total
    sample = sample_frames(total, min(REFERENCE_FRAMES, room // 2 if in_time and room < total else room))
    chosen = np.isin(np.arange(total), [*sample, *needed])
    if in_time:
        chosen[np.flatnonzero(~chosen)[: room - len(sample)]] = True
    return np.flatnonzero(chosen), sample, total if chosen.all() else int(chosen.argmin())


def _scene(source: Source, tables: Mapping[str, pd.DataFrame], budget: float) -> Scene:
    run, labels = source.behaviour, _labels(source)
    events = [*labels.values(), *(action_classes(run.actions, run.branches).values() if run else [])]
    units = [shown_units(network.code, len(source.networks)) for network in source.networks]
    with Recording(source.path) as recording:
        previews = _previews(recording, PREVIEW_SHARE * budget) if run else []
        stages = training_frames(source, int(TRAINING_SHARE * budget / BYTES_PER_NUMBER / len(units[0])))
        numbers = sum(len(each) + min(len(each), MOST_FEATURES) for each in units)
        left = budget * (1 - TRAINING_SHARE * bool(len(stages))) - sum(map(len, previews))
        left -= sum(map(len, units)) * (UNIT_BYTES + len(events))
        for quality in PICTURE_QUALITIES:
            probes = [len(_picture(recording, frame, quality)) for frame in sample_frames(source.frames, PROBES)]
            if (room := int(left / (np.mean(probes) + BYTES_PER_NUMBER * numbers))) >= source.frames:
                break
        frames, sample, clip = choose_frames(source.frames, room, stages, run is not None)
        pictures = [_picture(recording, frame, quality) for frame in frames]
        kinds = pd.factorize(np.array(pictures, object))[0].astype(np.int32)
        choice = Choice(frames, sample, SPACING if run else 1, kinds)
        with job_pool() as pool:
            codes = [
                pool.submit(prepare_code, network, own, choice, events, tables)
                for network, own in zip(source.networks, units, strict=True)
            ]
            training = prepare_training(source, stages, frames, units[0]) if len(stages) else None
        height, width, _ = recording.picture(0).shape
        return Scene(
            source=source.path.name,
            total=source.frames,
            frames=frames.astype(np.int32),
            sample=np.searchsorted(frames, sample).astype(np.int32),
            spacing=choice.spacing,
            kinds=kinds,
            pictures=Strip.of(pictures),
            aspect=width / height,
            labels=list(labels),
            shown=np.array([shown[frames] for shown in labels.values()], bool).reshape(len(labels), len(frames)),
            codes=[code.result() for code in codes],
            timeline=_timeline(run, recording, frames, clip, previews, budget) if run else None,
            training=training,
        )


def _labels(source: Source) -> dict[str, np.ndarray]:
    seen = [(name, shown) for name, shown in source.labels.items() if shown.any() and name != NOT_A_CONCEPT]
    return dict(sorted(seen, key=lambda label: -label[1].sum())[:MOST_LABELS])


def _picture(recording: Recording, frame: int, quality: int) -> bytes:
    image = Image.fromarray(recording.picture(frame))
    image.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    return encode_picture(np.asarray(image), quality)


def _previews(recording: Recording, budget: float) -> list[bytes]:
    previews = []
    for image in recording["preview"] if "preview" in recording else []:  # noqa: SIM401 (a recording is no dict)
        picture = encode_picture(image, PREVIEW_QUALITY)
        if (budget := budget - len(picture)) < 0:
            break
        previews.append(picture)
    return previews


def _timeline(
    run: Behaviour, recording: Recording, frames: np.ndarray, clip: int, previews: list[bytes], budget: float
) -> Timeline:
    combinations, rows = action_combinations(run.actions, run.branches)
    taken, which = np.unique(rows[frames], return_inverse=True)
    classes, episodes = action_classes(run.actions, run.branches), episode_runs(run.episode)
    return Timeline(
        clip=clip,
        cut=int((episodes[clip:] == episodes[clip - 1]).sum()),
        previews=Strip.of(previews[:clip]),
        episode=run.episode[frames].astype(np.int32),
        rewards=run.rewards[frames].astype(np.float32),
        exits=run.exits[frames],
        actions=Names(names=combinations["combination"].iloc[taken].to_list(), which=which.astype(np.int32)),
        action_classes=Names(
            names=list(classes), which=np.argmax([each[frames] for each in classes.values()], 0).astype(np.int32)
        ),
        floor=run.floor[frames].astype(np.int32) if run.in_tower else None,
        floors=prepare_floors(run, recording, frames, FLOOR_SHARE * budget),
    )
