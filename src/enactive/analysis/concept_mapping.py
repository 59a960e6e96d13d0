"""Estimators, in scikit-learn's style, that learn a concept from a few frames that show it.

`fit(X, y)` takes activations [frames, units] and a `y` that is 1 for the examples. All other frames are unlabelled,
with 0 or -1: they may show the concept too, and tell only what is usual for each unit.
"""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from enactive.analysis.patterns import SIZE, THRESHOLD, best_patterns, binarise, evidence, unit_means
from enactive.analysis.prototypes import Prototypes

FLOATS = [np.float64, np.float32]


class _Mapping(ClassifierMixin, BaseEstimator):
    def _examples(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        code, marks = validate_data(self, X, y, dtype=FLOATS)
        if not np.isin(marks, [1, 0, -1]).all() or not 0 < (marks == 1).sum() < len(marks):
            raise ValueError("y must be 1 for each example and 0 or -1 for each unlabelled frame, with some of both")
        self.classes_ = np.array([0, 1])
        return code, np.flatnonzero(marks == 1)

    def _code(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=FLOATS, reset=False)


class FastConceptMapping(_Mapping):
    """The published method, with the `size` best patterns of `order` units: 1 for singles, 2 pairs, 3 triplets.

    After `fit`, `patterns_` [size, order] holds their units and `counts_` the examples that each was on in.
    """

    def __init__(self, order: int = 2, size: int = SIZE, threshold: float = THRESHOLD, random_state: Any = 0) -> None:
        self.order, self.size, self.threshold, self.random_state = order, size, threshold, random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`sample_weight` is how many times each frame counts if it is an example: a whole number."""
        if self.order not in (1, 2, 3) or self.size < 1 or not 0 <= self.threshold <= 1:
            raise ValueError(f"order must be 1, 2 or 3, size at least 1 and threshold 0 to 1, not {self.get_params()}")
        code, examples = self._examples(X, y)
        if sample_weight is not None:
            examples = examples.repeat(np.asarray(sample_weight)[examples])
        self.means_, random = unit_means(code), np.random.default_rng(self.random_state)
        self.patterns_, self.counts_ = best_patterns(
            binarise(code[examples], self.means_), self.order, self.size, random
        )
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The evidence less the threshold."""
        return evidence(binarise(self._code(X), self.means_).T, self.patterns_, self.counts_) - self.threshold

    def predict(self, X: Any) -> np.ndarray:
        return (self.decision_function(X) >= 0).astype(int)


class PrototypeMapping(_Mapping):
    """Likeness to the examples' mean, after ranking and whitening. It has no settings."""

    def fit(self, X: Any, y: Any) -> Self:
        code, examples = self._examples(X, y)
        self.space_ = Prototypes(code)
        (self.prototype_,), (self.threshold_,) = self.space_.concepts(self.space_.place(code[examples])[None])
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The likeness less the threshold."""
        code = self._code(X)
        return self.space_.place(code) @ self.prototype_ - self.threshold_

    def predict(self, X: Any) -> np.ndarray:
        return (self.decision_function(X) > 0).astype(int)
