"""What the kernels are built from: numbers in float32 or bfloat16, and one tile of a matrix product.

NumPy has no bfloat16, so it is held in uint16. A *word* is 32 bits: one float32, or two bfloat16 that the processor
multiplies and adds in one instruction.
"""

import contextlib
import hashlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload, register_jitable
from numpy import float32, int32, uint16, uint32

LANES, TILE = 16, 12  # A tile's columns and rows. Twelve sums at once hide the latency of a multiplication.
FEATURES = set(cpu_target.target_context.codegen().magic_tuple()[2].split(","))
HAS_BFLOAT16 = "+avx512bf16" in FEATURES
IN_REGISTERS = TILE if "+avx512f" in FEATURES else TILE // 2
LN2 = math.log(2)
LOWEST = -20.0  # Below this, ELU rounds to -1.
ROUNDER = 1.5 * 2**23  # Adding it leaves the nearest integer in a float's lowest bits.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract"}}
SOURCE = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]


def helper(function: Callable[..., Any]) -> Any:
    return register_jitable(**OPTIONS)(function)


def kernel(function: Any, parallel: bool = False) -> Any:
    function.__qualname__ += f"_{SOURCE}"  # Numba's cache would not notice a change to this file.
    compiled = numba.njit(function, nogil=True, parallel=parallel, **OPTIONS)
    with contextlib.suppress(RuntimeError):  # No folder is writable.
        compiled.enable_caching()
    return compiled


def widened(number: Any) -> Any:
    """A float32 from either kind of number."""


def narrowed(value: Any, like: Any) -> Any:
    """The nearest number of the same kind as `like`."""


def word(first: Any, second: Any) -> Any:
    """The word that holds both bfloat16, or only the first float32."""


@overload(widened, strict=False)
def _widened(number: Any) -> Any:
    return (lambda number: number) if number == numba.float32 else lambda number: uint32(number << 16).view(float32)


@overload(narrowed, strict=False)
def _narrowed(value: Any, like: Any) -> Any:
    if like == numba.float32:
        return lambda value, like: value
    return lambda value, like: uint16(uint32(float32(value).view(uint32) + 0x8000) >> 16)


@overload(word, strict=False)
def _word(first: Any, second: Any) -> Any:
    if first == numba.float32:
        return lambda first, second: float32(first).view(uint32)
    return lambda first, second: uint32(first | second << 16)


@helper
def elu(value: float32) -> float32:
    """exp(x) - 1 = 2^n (exp(r) - 1) + (2^n - 1), where x = n ln 2 + r, and r is small enough for Taylor's series."""
    x = float32(LOWEST) if value < float32(LOWEST) else value
    rounded = float32(x * float32(1 / LN2) + float32(ROUNDER))
    r = x - (rounded - float32(ROUNDER)) * float32(LN2)
    tail = float32(1 / 24) + r * (float32(1 / 120) + r * float32(1 / 720))
    series = r + r * r * (float32(1 / 2) + r * (float32(1 / 6) + r * tail))
    power = int32((rounded.view(int32) + 127) << 23).view(float32)
    negative = power * series + (power - float32(1))
    return value if value > float32(0) else negative


@helper
def mean_colour(image: np.ndarray, channels: int, means: np.ndarray) -> None:
    """Fill `means` with the colour, over and over. The image is [height, width x channels] bytes."""
    sums = np.zeros(image.shape[1], uint32)
    for y in range(len(image)):
        for x in range(len(sums)):
            sums[x] += image[y, x]
    for channel in range(channels):
        means[channel::channels] = sums[channel::channels].sum() * channels / image.size


@intrinsic
def _tile(typing: Any, out: Any, start: Any, mask: Any, left: Any, right: Any, tile: Any, steps: Any) -> Any:
    """Numba cannot be told to keep sums in vector registers, so this loop is put together from LLVM's instructions."""
    paired = right.dtype != numba.float32
    floats, words = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
    operand = floats
    if paired:
        operand = ir.VectorType(type("Brain", (ir.Type,), {"_to_string": lambda self: "bfloat"})(), 2 * LANES)
    name = "llvm.x86.avx512bf16.dpbf16ps.512" if paired else f"llvm.fmuladd.v{LANES}f32"

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        out, start, mask, left, right, tile, steps = (
            context.make_array(kind)(context, builder, value) if isinstance(kind, numba.types.Array) else value
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        kinds = [floats, operand, operand]
        fused = cgutils.get_or_insert_function(builder.module, ir.FunctionType(floats, kinds), name)

        def at(array: Any, offset: Any, kind: Any) -> Any:
            first = builder.bitcast(array.data, words.element.as_pointer())
            return builder.bitcast(builder.gep(first, [offset]), kind.as_pointer())

        def entry(array: Any, index: Any) -> Any:
            return builder.load(builder.gep(array.data, [index]))

        # All are read before any is written, since a tile may hold one place twice.
        every_place = [entry(tile, mask.type(TILE + row)) for row in range(TILE)]
        begun = [builder.load(at(start, builder.and_(place, mask), floats), align=4) for place in every_place]
        for first in range(0, TILE, IN_REGISTERS):
            rows = [entry(tile, mask.type(row)) for row in range(first, first + IN_REGISTERS)]
            places = every_place[first : first + IN_REGISTERS]
            sums = [cgutils.alloca_once_value(builder, each) for each in begun[first : first + IN_REGISTERS]]
            sources = [at(left, row, words.element) for row in rows]
            with cgutils.for_range(builder, steps.nitems) as loop:
                step = entry(steps, loop.index)
                factors = builder.load(at(right, builder.mul(loop.index, mask.type(LANES)), operand), align=4)
                for source, total in zip(sources, sums, strict=True):
                    one = builder.insert_element(words(None), builder.load(builder.gep(source, [step])), mask.type(0))
                    spread = builder.bitcast(builder.shuffle_vector(one, one, words(None)), operand)
                    old = builder.load(total)
                    new = builder.call(fused, [old, factors, spread] if paired else [factors, spread, old])
                    builder.store(new, total)
            for place, total in zip(places, sums, strict=True):
                builder.store(builder.load(total), at(out, place, floats), align=4)

    return numba.void(out, start, numba.int64, left, right, tile, steps), generate


@helper
def multiply(
    out: np.ndarray, start: np.ndarray, left: np.ndarray, right: np.ndarray, tiles: np.ndarray, steps: np.ndarray
) -> None:
    """out[place + lane] = start[place + lane] + the sum over k of left[row + steps[k]] right[group, k, lane].

    That is for each (row, place) of `tiles`, [groups, tiles, 2, TILE], and each of the lanes. All offsets are in words.
    `start` is `out` itself, or a bias that repeats, whose length is a power of two.
    """
    mask = -1 if len(start) == len(out) else len(start) - 1
    for group in range(len(tiles)):
        for tile in range(tiles.shape[1]):
            _tile(out, start, mask, left, right[group], tiles[group, tile], steps)
