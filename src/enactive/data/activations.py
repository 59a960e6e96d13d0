"""The checks that activations from anywhere must pass."""

import numpy as np

MOST_FRAMES = 100_000
MOST_UNITS = 16_384
MOST_VALUES = 1 << 25  # 100,000 frames of 335 units, or 4,000 of 8,388.
LARGEST = float(np.finfo(np.float32).max)


def checked_code(array: np.ndarray, place: str) -> np.ndarray:
    if problem := shape_problem(array.shape):
        raise ValueError(f"{place} {problem}")
    return real_numbers(array, place, axes=("row", "column"))


def shape_problem(shape: tuple[int, ...]) -> str | None:
    """Why an array of this shape cannot be analysed as a code, if it cannot."""
    if len(shape) != 2:
        return f"has shape {shape}, but activations must be [frames, units]; reshape them to two dimensions"
    frames, units = shape
    if frames < 2 or units < 1:
        return f"has shape {shape}, but activations need at least two frames (rows) and one unit (column)"
    if frames > MOST_FRAMES or units > MOST_UNITS or frames * units > MOST_VALUES:
        return (
            f"has {frames:,} frames of {units:,} units, but the limits are {MOST_FRAMES:,} frames, {MOST_UNITS:,} "
            f"units and {MOST_VALUES:,} values; take a sample of the frames or pool the units"
        )
    return None


def real_numbers(array: np.ndarray, place: str, *, axes: tuple[str, ...]) -> np.ndarray:
    """A copy as float32, or float64 where that would lose digits. NaN and infinity are refused, with their place."""
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{place} holds {array.dtype} values, but it must hold real numbers")
    numbers = np.array(array, dtype=np.float32 if np.can_cast(array.dtype, np.float32) else np.float64, order="C")
    bad = ~(np.abs(numbers) <= LARGEST)
    if bad.any():
        first = np.unravel_index(bad.argmax(), bad.shape)
        where = ", ".join(f"{axis} {index}" for axis, index in zip(axes, first, strict=True))
        raise ValueError(
            f"{place} holds {numbers[first]} at {where} (counted from 0; {bad.sum():,} such in all), "
            "but every value must be finite and within float32's range"
        )
    return numbers
