"""Learning by watching or by being told: passes over collected frames, until the validation loss levels off."""

import copy
import math
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from enactive.learning.agent import Agent
from enactive.learning.config import ControlRecipe
from enactive.learning.controls import Autoencoder, Classifier, augmented
from enactive.learning.hardware import training_precision
from enactive.learning.network import Network
from enactive.learning.objectives import class_weights, log_probability_and_entropy, weighted_cross_entropy
from enactive.learning.training import Trainer

VALIDATION_EVERY = 10  # Episodes.
LEAST_GAIN = 0.01
UPDATE_MINIBATCHES = 16
BATCH = 256


class Frames(NamedTuple):
    """[N, ...] of each. `actions` are those that the collecting policy thought best."""

    images: np.ndarray
    vectors: np.ndarray
    labels: np.ndarray
    actions: np.ndarray
    episodes: np.ndarray
    names: tuple[str, ...] = ()
    """Of the labels."""


def split_by_episode(episodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frames to train on and to validate on. Neighbouring frames are nearly equal, so no episode is in both."""
    held = np.isin(episodes, np.unique(episodes)[::VALIDATION_EVERY])
    return np.flatnonzero(~held), np.flatnonzero(held)


def levelled_off(losses: list[float], patience: int) -> bool:
    return len(losses) > patience and min(losses[-patience:]) > (1 - LEAST_GAIN) * min(losses[:-patience])


def own_loss(
    network: Network, images: Tensor, vectors: Tensor, answers: Tensor, weights: Tensor
) -> tuple[Tensor, Tensor]:
    """The loss of a network's own task, and the frames' code. `answers` are actions to imitate, or else labels."""
    if isinstance(network, Agent):
        outputs = network(images, vectors)
        return -log_probability_and_entropy(outputs.logits, answers, network.branches)[0].mean(), outputs.visual
    code = network.visual(images)
    if isinstance(network, Classifier):
        return weighted_cross_entropy(network.logits(code), answers, weights), code
    assert isinstance(network, Autoencoder)
    return network.error(code, images), code


class ControlTrainer(Trainer):
    """A step is one frame learned from. The result is the network at its lowest validation loss."""

    COUNTS = (*Trainer.COUNTS, "validation")

    def __init__(self, network: Network, frames: Frames, recipe: ControlRecipe, device: torch.device) -> None:
        self.recipe, self.frames = recipe, frames
        self.training, self.held = split_by_episode(frames.episodes)
        if isinstance(network, Agent):
            network.normaliser.update(torch.from_numpy(frames.vectors[self.training]))
        self.best = copy.deepcopy(network).requires_grad_(False)
        super().__init__(network, recipe, device, best=self.best)
        self.optimiser.param_groups[0]["lr"] = recipe.learning_rate
        self.weights = class_weights(torch.from_numpy(frames.labels[self.training]).sum(0), len(self.training)).to(
            device
        )
        self.most_steps = min(recipe.steps or math.inf, recipe.epochs * len(self.training))
        self.validation: list[float] = []

    def finished(self) -> bool:
        return self.step >= self.most_steps or levelled_off(self.validation, self.recipe.patience)

    def snapshot_due(self) -> bool:
        """After 0, 1, 2, 4, 8... passes."""
        passes, begun = divmod(self.step, len(self.training))
        return not begun and passes.bit_count() <= 1

    def learn(self) -> dict[str, float]:
        (passes, begun), size = divmod(self.step, len(self.training)), self.recipe.minibatch
        left = np.random.default_rng([self.recipe.seed, passes]).permutation(self.training)[begun:]
        losses, active = [], []
        for start in range(0, min(len(left), UPDATE_MINIBATCHES * size, int(self.most_steps - self.step)), size):
            chosen = left[start : start + size]
            with training_precision(self.recipe, self.network.device):
                loss, code = self._loss(chosen, self.recipe.augment)
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()
            self.step += len(chosen)
            losses.append(loss.item())
            active.append((code > 0).float().mean().item())
        row = self.check({"loss": fmean(losses), "active_fraction": fmean(active)})
        due = self.step % len(self.training) == 0 or self.step >= self.most_steps
        return {
            "epoch": self.step / len(self.training),
            **row,
            "validation_loss": self._validate() if due else math.nan,
        }

    @torch.no_grad()
    def _validate(self) -> float:
        parts = np.split(self.held, range(BATCH, len(self.held), BATCH))
        loss = sum(self._loss(part, False)[0].item() * len(part) for part in parts) / len(self.held)
        self.check({"validation_loss": loss})
        if loss < min(self.validation, default=math.inf):
            self.best.load_state_dict(self.network.state_dict())
        self.validation.append(loss)
        return loss

    def _loss(self, chosen: np.ndarray, augment: bool) -> tuple[Tensor, Tensor]:
        network = self.network
        images, vectors, labels, actions = (
            torch.as_tensor(part[chosen], device=network.device) for part in self.frames[:4]
        )
        images = augmented(images, self.random) if augment and isinstance(network, Autoencoder) else images
        return own_loss(network, images, vectors, actions if isinstance(network, Agent) else labels, self.weights)

    def result(self) -> Network:
        return self.best

    def summary(self) -> dict[str, Any]:
        return {
            "labels": self.frames.names,
            "training_frames": len(self.training),
            "validation_frames": len(self.held),
            "validation_loss": min(self.validation, default=math.nan),
            "levelled_off": levelled_off(self.validation, self.recipe.patience),
        }
