"""How many directions a code really uses."""

import numpy as np
import pandas as pd

from enactive.analysis import CONSTANT_CODE, OK
from enactive.analysis.codes import centred, check_code, ratio, sample_frames

LISTED = 256


def principal_components(code: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each leading component's share of the variance, and one row that sums them up.

    `effective_dimension` is the participation ratio, (sum of variances)^2 / sum of their squares.
    """
    check_code(code)
    points = centred(code[sample_frames(len(code))]).astype(np.float64)
    products = points.T @ points if points.shape[1] <= len(points) else points @ points.T
    variances = np.linalg.eigvalsh(products)[::-1].clip(0)
    shares = ratio(variances, variances.sum())
    total = shares.cumsum()
    summary = {
        "effective_dimension": float(ratio(shares.sum(), np.square(shares).sum())),
        "components_for_90": int((total < 0.9).sum() + 1) if shares.any() else 0,
        "share_of_3": shares[:3].sum(),
        "share_of_20": shares[:20].sum(),
        "status": OK if shares.any() else CONSTANT_CODE,
    }
    spectrum = pd.DataFrame({"component": np.arange(len(shares)) + 1, "share": shares, "cumulative": total})
    return spectrum.iloc[:LISTED], pd.DataFrame([summary])
