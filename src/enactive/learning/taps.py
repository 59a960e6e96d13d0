"""The activations of named layers of any PyTorch module."""

import difflib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d
from torch.utils._pytree import tree_leaves, tree_map_only

OUTPUT = "output"  # Names the whole module, unless a layer has that name.
LISTED = 60
Seen = Mapping[str, np.ndarray]
Prepare = Callable[[Seen], Any]
Pool = Literal["mean", "max", "flatten", "first"] | int | Callable[[Tensor], Tensor]


def pooled(maps: Tensor, how: Pool) -> Tensor:
    """[B, units] from maps [B, channels, height, width], tokens [B, tokens, units] or anything flatter."""
    if callable(how):
        maps = how(maps)
    elif maps.ndim > 2 and how != "flatten":
        places = maps.transpose(1, 2) if maps.ndim == 3 else maps.flatten(2)
        if isinstance(how, str):
            maps = places.mean(2) if how == "mean" else places.amax(2) if how == "max" else places[..., 0]
        elif maps.ndim == 4:
            maps = adaptive_avg_pool2d(maps.cpu(), how)  # MPS pools only even parts.
        else:
            raise ValueError(f"a grid of {how} needs maps [batch, channels, height, width], not {tuple(maps.shape)}")
    return maps.reshape(len(maps), -1)


def usual_input(module: nn.Module) -> Prepare:
    """What a module is given where the user does not say."""
    known: Any = module
    if hasattr(module, "obs_to_tensor"):  # A policy of Stable-Baselines3, which scales pixels by itself.
        keys = getattr(known.observation_space, "spaces", None)
        if keys and not set(keys) <= {"image", "vector"}:
            raise ValueError(f"the policy reads {', '.join(keys)}, but a recording has image and vector; give prepare")
        return lambda seen: (known.obs_to_tensor({key: seen[key] for key in keys} if keys else seen["image"])[0],)
    if hasattr(module, "main_input_name") or hasattr(module, "pretrained_cfg"):  # Of transformers and timm.
        example = 'prepare=lambda seen: processor(list(seen["image"]), return_tensors="pt")'
        raise ValueError(f"this model needs its own size and scale of pixels; give, for instance, {example}")
    return lambda seen: torch.as_tensor(seen["image"]).permute(0, 3, 1, 2) / 255


@contextmanager
def tapped(
    module: nn.Module, layers: Sequence[str], pool: Pool | Mapping[str, Pool], prepare: Prepare | None
) -> Iterator[Callable[[Seen], dict[str, np.ndarray]]]:
    """Yields a function from frames to each layer's [B, units]. The module is left as it was found."""
    if not isinstance(module, nn.Module):
        raise ValueError(f"a {type(module).__name__} is no torch.nn.Module; of a Stable-Baselines3 model, give .policy")
    chosen, pools, prepared = _find(module, layers), _pools(layers, pool), prepare or usual_input(module)
    weights = next((each for each in module.parameters() if each.is_floating_point()), torch.zeros(()))
    calls: dict[str, list[Tensor]] = {}

    def keep(name: str, count: list[int], _: nn.Module, __: Any, output: Any) -> None:
        found = next((each for each in tree_leaves(output) if isinstance(each, Tensor)), None)
        if found is None or found.shape[:1] != (count[0],):
            what = "no tensor" if found is None else f"shape {tuple(found.shape)} for {count[0]} frames"
            raise ValueError(f"the layer {name!r} gives {what}; its first axis must be the frames")
        # A copy, since the next layer may work in place.
        calls.setdefault(name, []).append(pooled(found.float(), pools[name]).to("cpu", copy=True))

    def run(seen: Seen) -> dict[str, np.ndarray]:
        calls.clear()
        count[0], given = len(seen["image"]), prepared(seen)
        keywords, inputs = (dict(given), ()) if isinstance(given, Mapping) else ({}, given)
        inputs, keywords = tree_map_only((Tensor, np.ndarray), partial(_like, weights), (inputs, keywords))
        module(*(inputs if isinstance(inputs, tuple) else (inputs,)), **keywords)
        for name in chosen:
            if (times := len(calls.get(name, ()))) != 1:
                raise ValueError(f"the layer {name!r} ran {times} times in one pass; name one that runs once")
        return {name: calls[name][0].numpy() for name in chosen}

    count = [0]
    with ExitStack() as undo, torch.no_grad(), torch.random.fork_rng(devices=[]):
        for part in module.modules():
            undo.callback(setattr, part, "training", part.training)
        module.eval()  # So that no frame's activations depend on the others in its batch.
        for name, layer in chosen.items():
            undo.enter_context(layer.register_forward_hook(partial(keep, name, count)))
        yield run


def _like(weights: Tensor, numbers: Tensor | np.ndarray) -> Tensor:
    tensor = torch.as_tensor(numbers, device=weights.device)
    return tensor.to(weights.dtype) if tensor.is_floating_point() else tensor


def _find(module: nn.Module, layers: Sequence[str]) -> dict[str, nn.Module]:
    known = {OUTPUT: module} | {name: part for name, part in module.named_modules(remove_duplicate=False) if name}
    for name in layers or [""]:
        if name not in known:
            shown = sorted(known, key=lambda each: each.count("."))[:LISTED]
            more = f", and {len(known) - LISTED} more inside those" * (len(known) > LISTED)
            near = "".join(f" Did you mean {each}?" for each in difflib.get_close_matches(str(name), known, 1))
            listed = ", ".join(each for each in known if each in shown)
            raise ValueError(f"there is no layer {name!r}.{near} The layers are {listed}{more}")
    return {name: known[name] for name in layers}


def _pools(layers: Sequence[str], pool: Pool | Mapping[str, Pool]) -> dict[str, Pool]:
    pools = dict(pool) if isinstance(pool, Mapping) else dict.fromkeys(layers, pool)
    for name, how in pools.items():
        if name not in layers:
            raise ValueError(f"pool names {name!r}, which is not among the layers")
        if not (callable(how) or how in ("mean", "max", "flatten", "first") or (type(how) is int and how > 0)):
            raise ValueError(f"pool is {how!r}; it must be mean, max, flatten, first, the side of a grid or a function")
    return {name: pools.get(name, "mean") for name in layers}
