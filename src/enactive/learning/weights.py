"""Tensors on disk, as safetensors files with a format version. Loading one runs no code from it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from enactive.data.files import check_version, whole

VERSION = 1


def write_tensors(path: Path, tensors: Mapping[str, Tensor], about: Mapping[str, Any]) -> None:
    # One entry, because safetensors writes several in no fixed order and equal runs should give equal files.
    metadata = {"enactive": json.dumps({"version": VERSION, **about})}
    with whole(path) as draft:
        copies = {name: tensor.cpu().contiguous().clone() for name, tensor in tensors.items()}  # Some may be tied.
        draft.write_bytes(save(copies, metadata))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["enactive"])
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged or was not written by enactive ({error})") from None
    check_version(path, about["version"], VERSION)
    return tensors, about


def load_weights(network: nn.Module, tensors: Mapping[str, Tensor], path: Path) -> None:
    """Put those that were read from `path` into `network`."""
    if {name: tensor.shape for name, tensor in tensors.items()} != {
        name: tensor.shape for name, tensor in network.state_dict().items()
    }:
        raise ValueError(f"{path} holds the weights of another network than this run's")
    network.load_state_dict(tensors)
