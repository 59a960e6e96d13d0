"""What a frame shows, from the class of each pixel, by the rule of Clay et al."""

import numpy as np

from enactive.tower.rendering.surfaces import Segment

PRESENT_SHARE = 1e-4  # Of the image. Any pixel at all counts for a puzzle.
MAIN_DOORS = {"level_door": Segment.EXIT_DOOR, "green_door": Segment.ORDINARY_DOOR, "key_door": Segment.LOCKED_DOOR}
OTHER_DOORS = [Segment.PUZZLE_DOOR, Segment.ONE_WAY_DOOR, Segment.BARRED_DOOR, Segment.ENTRANCE_DOOR]
LABELS = ("no_door", *MAIN_DOORS, "other_door", "key", "orb", "puzzle")


def frame_labels(segmentation: np.ndarray, share: float = PRESENT_SHARE) -> dict[str, np.ndarray]:
    """[N] flags by name for [N, height, width] classes. Exactly one of the five door labels holds in each frame."""
    counts = np.stack([np.bincount(frame.ravel(), minlength=len(Segment)) for frame in segmentation])
    least = share * segmentation[0].size
    main = counts[:, list(MAIN_DOORS.values())]
    has_main, has_other = main.max(axis=1) > least, counts[:, OTHER_DOORS].sum(axis=1) > least
    return {
        "no_door": ~has_main & ~has_other,
        **{name: has_main & (main.argmax(axis=1) == index) for index, name in enumerate(MAIN_DOORS)},
        "other_door": ~has_main & has_other,
        "key": counts[:, Segment.KEY] > least,
        "orb": counts[:, Segment.ORB] > least,
        "puzzle": counts[:, [Segment.CUBE, Segment.TARGET, Segment.PAD]].any(axis=1),
    }
