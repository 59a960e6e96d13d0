"""What a frame shows, from an environment's `info` or from a user's function."""

import inspect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from enactive.data.code import load
from enactive.data.labels import MOST_LABELS, label_name


class Labeller:
    """Each source is a key of `info` or a `module:function`. With none, `info["labels"]` and all that is True there."""

    def __init__(self, sources: Sequence[str]) -> None:
        self.keys = [source for source in sources if ":" not in source]
        self.functions = {source: load(source) for source in sources if ":" in source}
        for source, function in self.functions.items():
            if not inspect.isfunction(function) or not _takes_three(function):
                raise ValueError(f"{source} must be a function of (observation, info, env)")

    def __call__(self, observation: Any, info: Mapping[str, Any], env: Any) -> frozenset[str]:
        if self.keys or self.functions:
            found = [(key, info.get(key)) for key in self.keys]
            found += [(each.__name__, each(observation, info, env)) for each in self.functions.values()]
        else:
            found = [(key, each) for key, each in info.items() if isinstance(each, bool | np.bool_)]
            found += [("labels", info.get("labels"))]
        return frozenset(label_name(name) for key, value in found for name in _shown(key, value, True))


def _takes_three(function: Any) -> bool:
    try:
        return bool(inspect.signature(function).bind(1, 2, 3))
    except TypeError:
        return False


def _shown(key: str, value: Any, outermost: bool) -> Iterator[str]:
    if isinstance(value, Mapping):
        for name, each in value.items():
            yield from _shown(str(name), each, False)
    elif isinstance(value, str):
        yield from [value if outermost else f"{key} {value}"] * bool(value)
    elif isinstance(value, list | tuple | set | frozenset) and all(isinstance(each, str) for each in value):
        for each in value:
            yield from _shown(key, each, outermost)
    elif value is not None:
        if np.ndim(value) or value not in (0, 1):
            wanted = "True or False, a name, a list of names or a dict of those"
            raise ValueError(f"the label {key} is {str(value)[:40]}; it must be {wanted}")
        yield from [key] * bool(value)


def label_columns(shown: Sequence[frozenset[str]], sources: Sequence[str]) -> dict[str, np.ndarray]:
    """[T] for each label that some of the frames show, in alphabetical order."""
    counts = Counter(name for names in shown for name in names)
    if len(counts) > MOST_LABELS:
        examples = ", ".join(sorted(counts)[:3])
        raise ValueError(f"the frames have {len(counts):,} labels, such as {examples}; the limit is {MOST_LABELS}")
    if sources and not counts:
        raise ValueError(f"labels_from names {', '.join(sources)}, but that gave no label in {len(shown):,} frames")
    return {name: np.array([name in names for names in shown]) for name in sorted(counts)}
