"""Which device to learn on, and how to keep its memory warm."""

import ctypes
import functools
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import torch

from enactive.learning.config import Device, Encoding
from enactive.learning.convolutions.arithmetic import HAS_BFLOAT16

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.
KEPT_BYTES = 1 << 30
MAX_THREADS = 1024


def choose_device(name: Device) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [device for device, found in present.items() if found]
    if name != "auto" and name not in usable:
        raise ValueError(f"the device {name!r} is not available here; choose auto or {' or '.join(usable)}")
    return torch.device(usable[0] if name == "auto" else name)


@contextmanager
def using_threads(threads: int | None) -> Iterator[int]:
    """Set torch's CPU threads for a while, and yield their number. None keeps torch's own choice."""
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise ValueError(f"threads is {threads}; it must be from 1 to {MAX_THREADS}")
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        yield threads or before
    finally:
        torch.set_num_threads(before)


@functools.cache
def fast_at_bfloat16(device: torch.device) -> bool:
    """Whether it has instructions for bfloat16 products, and may use them. Emulating them is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    present = device.type == "cpu" and HAS_BFLOAT16
    return present and torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def training_precision(recipe: Encoding, device: torch.device) -> AbstractContextManager:
    """For forward passes. Weights are converted once in each block, so they must not change inside it."""
    mixed = recipe.precision == "mixed" and fast_at_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16) if mixed else nullcontext()


def full_precision(device: torch.device) -> AbstractContextManager:
    return torch.autocast(device.type, enabled=False) if torch.is_autocast_enabled(device.type) else nullcontext()


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the system after every minibatch, and then faults their pages in again."""
    if platform.libc_ver()[0] == "glibc":
        for option in (M_TRIM_THRESHOLD, M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, KEPT_BYTES)
