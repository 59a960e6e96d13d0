"""Running the same work on a GPU again and again, without Python launching each of its kernels."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor

Result = TypeVar("Result")
REHEARSALS = 2  # Libraries choose their kernels and claim their memory in these.


class Graphed(Generic[Result]):
    """A function of CUDA tensors and floats, recorded as a CUDA graph at its first call and then played back.

    It must launch the same kernels every time, never wait for one, and be harmless to repeat. It gets each float
    as a tensor. Every call overwrites the tensors that the last one returned, and any gradients that it left.
    """

    def __init__(self, function: Callable[..., Result]) -> None:
        self.function, self.graph = function, torch.cuda.CUDAGraph()
        self.places: list[Any] = []

    def __call__(self, *arguments: Tensor | float | None) -> Result:
        if not self.places:
            self._record(arguments)
        for place, given in zip(self.places, arguments, strict=True):
            if given is not None:
                place.copy_(given) if isinstance(given, Tensor) else place.fill_(given)
        self.graph.replay()
        return self.result

    def _record(self, arguments: tuple[Tensor | float | None, ...]) -> None:
        places = [None if each is None else torch.as_tensor(each, device="cuda").clone() for each in arguments]
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(REHEARSALS):
                self.function(*places)
        torch.clear_autocast_cache()  # The graph must convert the weights itself, since they will change.
        with torch.cuda.graph(self.graph, stream=stream):
            self.result = self.function(*places)
        torch.clear_autocast_cache()
        self.places = places
