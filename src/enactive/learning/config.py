"""How each learner is built and trained. The defaults are the published recipes. This module does not import torch."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from enactive.data.code import name_of

WEIGHTS = "weights.safetensors"  # In a run's folder once it has finished.
METRICS = "metrics.csv"
Device = Literal["auto", "cpu", "cuda", "mps"]
Control = Literal["autoencoder", "classifier", "clone"]
Named = Annotated[str, BeforeValidator(name_of)]  # As module:thing; from Python, also the class or function itself.
Yoke = Literal["passive", "shuffled_rewards", "replayed", "shuffled"]


class Encoding(BaseModel):
    """Learners that agree in these start from the same visual encoder, weight for weight."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    seed: int = Field(0, ge=0, lt=2**32)
    """Fixes the first weights, the worlds and every random choice."""
    encoder: Named | None = None
    """Your own PyTorch module in place of the visual encoder, as module:Class (docs/own-networks.md)."""
    image_scaling: Literal["unit", "centred", "opponent"] = "unit"
    """Pixels from 0 to 1; less each image's mean colour, at higher contrast; or that, with hue above brightness."""
    initialisation: Literal["paper", "orthogonal"] = "paper"
    """How the first weights are drawn."""
    precision: Literal["mixed", "float32"] = "mixed"
    """Train hidden layers in bfloat16 where the processor is fast at it, or never. Weights are float32 either way."""
    activation: Literal["swish", "relu"] = "swish"
    """Of the encoder's dense layers."""
    layer_norm: bool = False
    """Normalise those layers before their activation."""
    optimiser: Literal["adam", "sgd"] = "adam"
    """SGD has a momentum of 0.9."""
    weight_decay: float = Field(0, ge=0)
    """The share of itself that each weight loses at an update, for each unit of the learning rate."""


class Recipe(Encoding):
    steps: int = Field(30_000_000, gt=0, le=10**11)
    """Actions to learn from, over all worlds; rounded up to whole updates."""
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
    """The optimiser's step size at the start. It falls to 1e-10."""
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
    vector_scaling: Literal["paper", "standard"] = "paper"
    """Standardise the vector by the spread of its mean over worlds, or by its own spread."""
    memory: int = Field(0, ge=0, le=4096)
    """Units of an LSTM between the codes and the heads; 0 for none. It learns from sequences one horizon long."""
    encoder_loss: Literal["all", "value"] = "all"
    """What trains the two streams: all of PPO's loss, or only the value's, with a policy that just reads them."""
    separate_value: bool = False
    """Give the value two streams of its own. The code that is analysed is then the policy's."""
    behaviour: Literal["own", "random"] = "own"
    """Who chooses the actions while it trains."""
    keep_trail: bool = False
    """Store every action, in 14 bytes, so that other learners can be yoked to this one."""
    motive: Literal["reward", "curiosity", "both"] = "reward"
    """What the agent is paid by: the world's rewards, its own surprise, or their sum."""
    curiosity: Literal["icm", "rnd"] | None = None
    """An inverse and a forward model, or random network distillation; None for icm as published, or else rnd."""
    curiosity_form: Literal["published", "pixels"] = "published"
    """Also read the vector, and stop returns at an episode's end; or see pixels alone and carry them on."""
    curiosity_strength: float | None = Field(None, gt=0)
    """What a unit of error pays; None for the usual value (docs/learners.md)."""
    curiosity_units: int | None = Field(None, gt=0, le=4096)
    """Features that are predicted; None for 64 with curiosity alone and 128 with both motives."""
    curiosity_entropy: float | None = Field(None, ge=0)
    """A constant entropy bonus for when curiosity is the only motive; None keeps the usual, falling one."""

    @property
    def sealed(self) -> bool:
        """Whether nothing of the game's score may reach the agent: no reward, no vector and no end of an episode."""
        return self.motive == "curiosity" and self.curiosity_form == "pixels"

    @property
    def module(self) -> str:
        """Ours is distillation, since a forward model can be held for good by a camera that shakes against a wall."""
        return self.curiosity or ("icm" if self.curiosity_form == "published" else "rnd")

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
        if self.memory and self.minibatch % self.horizon:
            raise ValueError(f"with memory, minibatch {self.minibatch} must be a multiple of horizon {self.horizon}")
        return self

    @model_validator(mode="after")
    def _has_one_value(self) -> Self:
        if self.separate_value and (self.memory or self.encoder_loss == "value"):
            raise ValueError("separate_value cannot go with memory, or with an encoder_loss of 'value'")
        return self

    @model_validator(mode="after")
    def _has_no_idle_curiosity(self) -> Self:
        given = [name for name in ("curiosity", "curiosity_strength", "curiosity_units") if getattr(self, name)]
        if given and self.motive == "reward":
            raise ValueError(f"{given[0]} is given, but motive is 'reward'; set motive to 'curiosity' or 'both'")
        return self


class YokedRecipe(Recipe):
    """For a learner that is given an actor's experience, and starts from other weights."""

    yoke: Yoke = "passive"
    """It works out its own advantages, from true or shuffled rewards; or takes the actor's, in order or shuffled."""

    @model_validator(mode="after")
    def _can_follow(self) -> Self:
        if self.motive != "reward" or self.behaviour != "own" or self.keep_trail:
            raise ValueError("a yoked learner cannot have curiosity, a behaviour or a trail of its own")
        if self.memory and self.yoke == "shuffled":
            raise ValueError("a learner with memory needs its steps in order, so its yoke cannot be 'shuffled'")
        return self


class ControlRecipe(Encoding):
    """For the learners that are shown frames and do not act."""

    frames: int = Field(100_000, ge=100)
    """Frames to collect. Those of every tenth episode are kept for validation."""
    envs: int = Field(64, ge=2, le=4096)
    """Worlds stepped together while collecting."""
    horizon: int = Field(400, gt=0, le=100_000)
    """Steps played in each episode while collecting."""
    steps: int | None = Field(None, gt=0, le=10**11)
    """Stop after learning from this many frames, rounded up to whole minibatches."""
    epochs: int = Field(1000, gt=0)
    """Stop after this many passes over the frames."""
    patience: int = Field(5, gt=0)
    """Stop once this many passes have together lowered the best validation loss by less than 1%."""
    minibatch: int = Field(256, gt=0)
    """Frames to each step of the optimiser."""
    learning_rate: float = Field(1e-4, gt=0)
    """The optimiser's step size."""
    augment: bool = True
    """Flip, zoom and shear the autoencoder's frames."""
