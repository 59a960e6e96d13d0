"""The tidy tables of a study or an analysis, as CSV files in its `tables` folder. docs/analyses.md describes them."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from enactive.data.files import whole

_SPARSITY = (
    "units active_fraction mean_active min_active max_active active_variance units_ever_active units_often_active "
    "busiest_unit_fraction dead_units gini lifetime_sparseness population_sparseness"
)
_RATIOS = "frames distance_ratio variance_ratio status"


def _columns(tables: dict[str, str]) -> dict[str, list[str]]:
    return {name: columns.split() for name, columns in tables.items()}


# The columns of each table that an analysis writes, in order.
PAPER_TABLES = _columns(
    {
        "networks": "network source role frames units",
        "omitted": "subject analysis reason",
        "sparsity": f"network {_SPARSITY}",
        "layer_sparsity": f"network layer {_SPARSITY}",
        "sparsity_history": f"network layer step mean_floor mean_reward {_SPARSITY} status",
        "units": "network layer unit active_fraction mean peak lifetime_sparseness dead",
        "active_counts": "network active_units frames",
        "frames": "source frame episode floor reward exit outcome combination action",
        "action_frequencies": "source branch option frames share",
        "action_combinations": "source combination options frames share action",
        "labels": "source label frames share",
        "frame_labels": "source frame label",
        "choice_of_k": "network k within_variance silhouette status",
        "clusters": "network cluster frames share",
        "frame_clusters": "network frame cluster",
        "cluster_examples": "network cluster frame",
        "action_lags": "network cluster action lag r pairs status",
        "cluster_actions": "network cluster action r status",
        "sum_of_squares": "network cluster sum_of_squares",
        "action_association": "network k sum_of_squares chance status",
        "action_peaks": "network action lowest_r highest_r cluster lag chance status",
        "label_lags": "network cluster label lag r pairs status",
        "cluster_labels": "network cluster label r status",
        "label_peaks": "network label lowest_r highest_r cluster lag chance status",
        "action_geometry": f"network action {_RATIOS}",
        "geometry": "network classes distance_ratio distance_ratio_commonest distance_ratio_rarest "
        "variance_ratio variance_ratio_commonest variance_ratio_rarest cdi cci status",
        "label_geometry": f"network label present {_RATIOS}",
        "tsne": "network frame x y status",
        "values": "network frame value",
        "exit_values": "network lag exits mean lower_quartile upper_quartile",
        "value_changes": "network phase exits rising change low high status",
        "outcome_values": "network outcome frames mean_value",
    }
)
COMPARISON_TABLES = _columns(
    {
        "class_scores": "network label frames precision recall f1 balanced_accuracy",
        "reconstruction": "network squared_error mean_image_error variance_explained",
        "readout": "network target measure score shuffled status",
        "similarity": "network layer other_network other_layer cka rsa status",
        "spectrum": "network component share cumulative",
        "dimension": "network effective_dimension components_for_90 share_of_3 share_of_20 status",
        "unit_selectivity": "network unit label selectivity",
        "selectivity": "network label unit selectivity chance selective_units",
        "robustness": "network measure intervention shift low high status",
        "invariance": "network intervention shift low high status",
    }
)
CONCEPT_TABLES = _columns(
    {
        "concepts": "network concept method examples accuracy low high precision recall f1 repeats protocol",
        "concept_means": "network method examples accuracy low high concepts repeats protocol",
        "concept_sweeps": "network method setting value accuracy protocol",
    }
)
ANALYSIS_TABLES = PAPER_TABLES | COMPARISON_TABLES | CONCEPT_TABLES
# The columns that the report reads from the tables that a study adds.
STUDY_TABLES = _columns(
    {
        "performance": "network seed episodes low high mean_reward mean_steps",
        "episodes": "network reward",
        "learning": "network step mean_reward entropy",
        "control_learning": "network step loss validation_loss levelled_off",
        "silencing": "network condition episodes measure mean change low high",
    }
)
# Those of a study with many seeds. docs/studies.md describes them.
SEED_TABLES = _columns(
    {
        "claims": "number claim recipe seen measure against above bar primary published measured low high seeds "
        "verdict reason",
        "claim_seeds": "number claim recipe seen seed value",
        "contrasts": "condition against primary measure mean measured low high seeds",
        "measures": "condition seed network seen measure value",
        "history": "condition seed step training_score active_fraction gini dead_fraction cka",
        "conditions": "condition planned seeds about changes departures",
    }
)
GAZE_TABLES = _columns(
    {
        "recordings": "participant samples minutes rate direction lost_fraction sky_fraction other_fraction "
        "house_fraction houses_hit house_numbers_hit seconds_per_house mean_distance median_distance gazes "
        "houses_gazed "
        "edges in_graph house_entropy path_length cells coverage last_heading north_error ray_error error_at_start "
        "error_at_end drift_per_minute",
        "problems": "participant problem",
        "group": "measure participants mean sd median low high",
        "validation": "participant check points_checked minutes since_calibration error horizontal vertical",
        "dwell": "participant collider house samples seconds mean_distance distance_variance gazes degree landmark",
        "gazes": "participant collider start seconds",
        "edges": "participant collider other transitions",
        "houses": "collider house east north participants seconds degree landmark",
        "movement": "participant state samples right up right_sd up_sd",
        "heat": "points right ln_distance share",
        "heat_peaks": "participant points right up ln_distance distance",
        "paths": "participant seconds east north",
        "cells": "east north participants seconds",
        "map": "west east south north",
    }
)
_ANOVA = "effect f df df_error p p_corrected partial_eta_squared participants"
SCORE_TABLES = _columns(
    {
        "scores": "participant person group visit task time correct trials timeouts accuracy low high",
        "accuracy": "group visit task time participants accuracy sd low high p timeouts",
        "anova": _ANOVA,
        "anova_visits": _ANOVA,
        "anova_unlimited": _ANOVA,
        "task_pairs": "group task other participants mean low high p p_holm",
        "effects": "effect group task test participants mean low high p p_holm",
        "curves": "effect group task level trials participants accuracy low high",
        "scales": "scale group task participants r low high p p_holm",
        "scale_points": "scale group task person score accuracy",
        "pointing": "prime_house target_house pointing_angle computed error",
    }
)
TABLES = STUDY_TABLES | ANALYSIS_TABLES | SEED_TABLES | GAZE_TABLES | SCORE_TABLES
TEXT_COLUMNS = (
    *("network", "source", "role", "subject", "analysis", "reason", "layer", "status", "outcome", "phase"),
    *(
        "action",
        "branch",
        "option",
        "options",
        "combination",
        "label",
        "target",
        "measure",
        "intervention",
        "condition",
    ),
    *("other_network", "other_layer", "concept", "method", "setting", "protocol", "silenced_units"),
    *("claim", "recipe", "seen", "against", "verdict", "about", "changes", "departures"),
    *("participant", "direction", "problem", "collider", "other", "state", "points"),
    *("person", "group", "visit", "task", "time", "effect", "test", "scale"),
)
# A spreadsheet runs a cell that starts with one of =+-@ as a formula, and takes a leading apostrophe to mean text.
FORMULA_START = re.compile(r"^(?=\s*[=+\-@'])")


def table_path(folder: Path, name: str) -> Path:
    return folder / "tables" / f"{name}.csv"


def write_table(folder: Path, name: str, table: pd.DataFrame) -> None:
    text = {column: table[column].str.replace(FORMULA_START, "'", regex=True) for column in _text_columns(table)}
    with whole(table_path(folder, name)) as draft:
        table.assign(**text).to_csv(draft, index=False, lineterminator="\n", encoding="utf-8")


def replace_tables(
    folder: Path, columns: Mapping[str, list[str]], tables: Mapping[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    """Write those of a command's tables that have rows, and remove the others. Returns them as written."""
    kept = {name: tables[name].reindex(columns=columns[name]) for name in columns if len(tables.get(name, ()))}
    for name in columns:
        if name in kept:
            write_table(folder, name, kept[name])
        else:
            table_path(folder, name).unlink(missing_ok=True)
    return kept


def read_table(folder: Path, name: str) -> pd.DataFrame:
    """A table as it was written: a network called "NA" or "007" keeps its name."""
    path = table_path(folder, name)
    try:
        table = pd.read_csv(path, dtype=dict.fromkeys(TEXT_COLUMNS, str), keep_default_na=False, na_values=[""])
    except ValueError as error:
        raise ValueError(f"{path} is not a readable CSV table ({str(error).strip()})") from None
    for column in TABLES[name]:
        if column not in table:
            raise ValueError(f"{path} has no column {column!r}; it needs {', '.join(TABLES[name])}")
        if column not in TEXT_COLUMNS and len(table) and not pd.api.types.is_numeric_dtype(table[column]):
            raise ValueError(f"{path}: column {column!r} holds text where numbers belong")
    return table.assign(**{column: table[column].str.removeprefix("'") for column in _text_columns(table)})


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [column for column in TEXT_COLUMNS if column in table]
