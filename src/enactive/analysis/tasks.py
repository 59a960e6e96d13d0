"""How well the controls do what they were trained for."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from enactive.analysis.codes import ratio


def class_scores(predictions: Mapping[str, np.ndarray], labels: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """A row for each label that has probabilities. A score with nothing to count is 0."""
    rows = []
    for label in (label for label in labels if label in predictions):
        scores = precision_recall_fscore_support(
            labels[label], predictions[label] > 0.5, labels=[False, True], zero_division=0
        )
        precision, recall, f1, frames = (each[1] for each in scores)
        rows.append((label, frames, precision, recall, f1, scores[1].mean()))
    return pd.DataFrame(rows, columns=["label", "frames", "precision", "recall", "f1", "balanced_accuracy"])


def reconstruction(errors: np.ndarray, mean_image_errors: np.ndarray) -> pd.DataFrame:
    """From each frame's mean squared error, and that of painting the mean of all frames."""
    error, baseline = errors.mean(dtype=float), mean_image_errors.mean(dtype=float)
    explained = 1 - float(ratio(error, baseline, 1.0))
    return pd.DataFrame([{"squared_error": error, "mean_image_error": baseline, "variance_explained": explained}])
