"""How many directions a code really uses."""

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes

from enactive.analysis import CONSTANT_CODE, OK
from enactive.analysis.codes import centred, check_code, ratio, sample_frames, singular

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


def aligned_places(codes: np.ndarray) -> np.ndarray:
    """[K, H, 2] the first two principal components of each code [H, D], once each frame lies at length 1 from the mean.

    Without that step a few strong responses fill the picture. Components have no fixed sign or order, so each picture
    is turned and mirrored to lie closest to the next.
    """
    places = np.zeros((*codes.shape[:2], 2))
    for stage in reversed(range(len(codes))):
        code = centred(codes[stage])
        code = ratio(code, np.linalg.norm(code, axis=1, keepdims=True))
        directions, sizes, _ = singular(code - code.mean(0))
        points = places[stage]
        points[:, : len(sizes)] = (directions * sizes)[:, :2]
        if stage + 1 < len(codes):
            points[:] = points @ orthogonal_procrustes(points, places[stage + 1])[0]
    return places
