"""How an agent is built and trained. The defaults are the published recipe. This module does not import torch."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Device = Literal["auto", "cpu", "cuda", "mps"]


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    steps: int = Field(30_000_000, gt=0, le=10**11)
    """Actions to learn from, over all worlds; rounded up to whole updates."""
    seed: int = Field(0, ge=0, lt=2**32)
    """Fixes the first weights, the worlds and every random choice."""
    envs: int = Field(16, gt=0, le=4096)
    """Worlds stepped together."""
    horizon: int = Field(64, gt=0)
    """Steps in each world between updates."""
    minibatch: int = Field(256, gt=1)
    """Steps to each step of the optimiser."""
    epochs: int = Field(1, gt=0)
    """Passes over the steps of an update."""
    discount: float = Field(0.999, ge=0, le=1)
    """Gamma."""
    trace_decay: float = Field(0.9, ge=0, le=1)
    """Lambda, of generalised advantage estimation."""
    learning_rate: float = Field(1e-4, gt=0)
    """Adam's step size at the start. It falls to 1e-10."""
    clip: float = Field(0.2, gt=0)
    """PPO's epsilon at the start, for the policy and the value. It falls to half."""
    entropy_bonus: float = Field(5e-3, ge=0)
    """Beta at the start. It falls to a five-hundredth."""
    schedule_steps: int | None = Field(500_000_000, gt=0)
    """The steps over which those three fall, linearly; None for the length of the run."""
    value_weight: float = Field(0.5, ge=0)
    """The value loss's weight."""
    max_gradient_norm: float | None = Field(None, gt=0)
    """Longer gradients are shortened to this."""
    image_scaling: Literal["unit", "centred", "opponent"] = "unit"
    """Pixels from 0 to 1; less each image's mean colour, at higher contrast; or that, with hue above brightness."""
    vector_scaling: Literal["paper", "standard"] = "paper"
    """Standardise the vector by the spread of its mean over worlds, or by its own spread."""
    initialisation: Literal["paper", "orthogonal"] = "paper"
    """How the first weights are drawn."""

    @property
    def batch(self) -> int:
        return self.envs * self.horizon

    @property
    def updates(self) -> int:
        return -(-self.steps // self.batch)

    @model_validator(mode="after")
    def _fills_a_minibatch(self) -> Self:
        if self.minibatch > self.batch:
            raise ValueError(f"minibatch is {self.minibatch}, but envs x horizon is only {self.batch}")
        return self
