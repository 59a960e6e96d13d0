from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation
from scipy.stats import entropy

from enactive.city.gaze import heat, houses, movement
from enactive.city.gaze.samples import Hits, Samples, eyes_through, head_axes
from enactive.city.gaze.seahaven import LOGS
from enactive.cli.main import main
from enactive.workflows.gaze import gaze


def assert_the_walk(tables):
    """Counted by hand from the glances. The 5 lost samples are filled, and the 9 part the last two gazes."""
    row, dwell = tables["recordings"].iloc[0], tables["dwell"]
    assert (row["samples"], row["houses_hit"], row["gazes"], row["edges"]) == (120, 3, 4, 1)
    assert row[["lost_fraction", "sky_fraction", "house_fraction"]].tolist() == pytest.approx(
        [14 / 120, 15 / 120, 91 / 120]
    )
    assert dwell[["house", "samples", "gazes", "degree"]].to_numpy().tolist() == [
        [1, 52, 2, 1],
        [2, 20, 1, 1],
        [3, 19, 1, 0],
    ]
    assert tables["edges"]["transitions"].tolist() == [2] and row["last_heading"] == pytest.approx(200)
    np.testing.assert_allclose(tables["gazes"]["seconds"] * 30, [45, 20, 12, 13], rtol=2e-3)
    np.testing.assert_allclose(dwell["mean_distance"], 15, rtol=1e-5)
    np.testing.assert_allclose(tables["houses"][["east", "north"]], [[0, 15], [15, 0], [0, -15]], atol=1e-3)


@pytest.mark.parametrize("engine", ["unity", "openxr", "unreal"])
@pytest.mark.parametrize(("frame", "suffix"), [("head", None), ("head", ".glb"), ("world", ".obj")])
def test_every_engines_axes_give_the_same_glances(plain_logs, city, tmp_path, no_report, engine, frame, suffix):
    assert_the_walk(gaze(plain_logs(tmp_path / "logs", engine, frame), tmp_path / "out", suffix and city(suffix)))


def test_a_spreadsheet_gives_the_same_result(plain_logs, tmp_path, no_report):
    path = plain_logs(tmp_path / "logs", "unity") / "ann.csv"
    header, body = path.read_text().replace(",", ";").replace(".", ",").split("\n", 1)
    path.write_bytes(
        f"\ufeffAnn's walk;;\n\n{header.upper().replace('_', ' ')}\n;;\n{body}\n".replace("\n", "\r\n").encode()
    )
    assert_the_walk(gaze(path.parent, tmp_path / "out"))


def test_head_direction_alone_is_said_to_be_that(plain_logs, city, tmp_path):
    tables = gaze(plain_logs(tmp_path / "logs", "openxr", "none"), tmp_path / "out", city(".glb"))
    assert tables["recordings"][["direction", "lost_fraction"]].iloc[0].tolist() == ["head", 0] and "heat" not in tables
    assert "no eye direction" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_bad_recordings_are_named_and_the_others_go_on(lab_logs, tmp_path, capsys):
    def shifted(stream):
        return lambda lines: lines[stream].insert(0, lines[stream].pop())

    changes = {
        "0042": lambda lines: lines["EyeBoxPos"].append("(1, 2, 3)"),
        "0043": lambda lines: lines["positions"].append("0.00, 2.0"),
        "short": lambda lines: lines.update(ViewedHouses=lines["ViewedHouses"][:90]),
        "late": shifted("ViewedHouses"),
        "askew": shifted("EyeBoxPos"),
        "blind": lambda lines: lines.pop("EyesOnScreen"),
        "empty": lambda lines: lines["positions"].clear(),
        "torn": lambda lines: lines["positions"].insert(7, "0.00, 2.0"),
    }
    for code, change in changes.items():
        lab_logs(tmp_path / "logs", code, change)
    for check, (error, minutes) in enumerate([(2.5, 0), (1.0, 0), (1.5, 10), (2.0, 20)]):
        lines = [error, "Mean:", error, minutes, 0, "(0.25, -0.5)", 0.25, -0.5]
        (tmp_path / "logs" / f"validation2D_0042_{check}.txt").write_text("\n".join(map(str, lines)))
    main(["gaze", str(tmp_path / "logs"), "--out", str(tmp_path / "out")])
    assert "short: ViewedHouses is cut short: it has 90 samples" in capsys.readouterr().err
    tables = gaze(tmp_path / "logs", tmp_path / "out")
    assert_the_walk(
        {name: rows.query("participant == '0042'") if "participant" in rows else rows for name, rows in tables.items()}
    )
    problems, rows = dict(tables["problems"].to_numpy()), tables["recordings"].set_index("participant")
    assert list(rows.index) == ["0042", "0043"] and len(problems) == 6 and rows["ray_error"].max() < 0.01
    assert "out of step" in problems["late"] and "out of step" in problems["askew"] and "sample 8" in problems["torn"]
    drift = rows.loc["0042", ["error_at_start", "error_at_end", "drift_per_minute"]].tolist()
    assert drift == pytest.approx([1.0, 2.0, 2.5 / 275])
    assert tables["group"].set_index("measure").loc["samples", ["participants", "mean"]].tolist() == [2, 120]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('handedness = "left"', "", "logs.handedness: must be stated"),
        ('forward = "+z"', 'forward = "-y"', "forward and up lie along the same axis"),
        ('forward = "+z"', 'forward = "-z"', "points behind the head"),
        ('time_unit = "s"', 'time_unit = "ns"', "is the time's unit right"),
        ("[logs]", "[lugs]", "lugs"),
    ],
)
def test_axes_are_never_guessed(plain_logs, tmp_path, old, new, message):
    setup = plain_logs(tmp_path / "logs", "unity") / "setup.toml"
    setup.write_text(setup.read_text().replace(old, new))
    with pytest.raises(ValueError, match=message):
        gaze(setup.parent, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def still(count=900):
    heads = np.tile(np.eye(3), (count, 1, 1))
    return Samples(np.arange(count) / 30, np.zeros((count, 3)), heads, eyes_through(np.zeros((count, 2))), LOGS)


def test_turns_are_of_yaw_to_the_very_end_and_through_north():
    yaw, pitch = np.interp(np.arange(900), [800, 810, 850, 860], [250, 290, 290, 250]), 30.0 * (np.arange(900) > 100)
    heads = head_axes(LOGS, Rotation.from_euler("YX", np.column_stack([yaw, pitch]), degrees=True))
    near = movement.turning(replace(still(), heads=heads))
    assert [np.flatnonzero(near[name]).tolist() for name in near][:2] == [[*range(800, 821)], [*range(850, 871)]]


@pytest.mark.parametrize("way", [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
def test_walking_counts_in_every_direction_and_a_jump_does_not(way):
    metres = 0.1 * np.arange(900).clip(0, 300) + 50 * (np.arange(900) > 600)
    samples = replace(still(), positions=np.outer(metres, way))
    assert movement.gaze_by_movement(samples).set_index("state")["samples"][["walking", "standing"]].tolist() == [
        300,
        600,
    ]
    assert movement.steps(samples).sum() == pytest.approx(30)


def test_entropy_tells_every_house_apart():
    met = np.random.default_rng(0).integers(-3, 40, 900)
    windows = [window[window >= 0] for window in np.lib.stride_tricks.sliding_window_view(met, 60)]
    expected = np.mean([entropy(np.bincount(window), base=2) for window in windows])
    assert houses.house_entropy(still(), Hits(met, met, [])) == pytest.approx(expected)


def test_the_heat_maps_peak_has_the_most_neighbours():
    scaled = np.random.default_rng(0).normal((0.1, -0.05, 0.6), 0.13, (2000, 3))
    bins, peak = heat.heat_map(np.column_stack([scaled[:, :2], np.exp(5 * scaled[:, 2])]))
    found = peak[["right", "up", "ln_distance"]].to_numpy() / (1, 1, 5)
    own, *others = (cdist(np.vstack([found, scaled]), scaled, "sqeuclidean") < 0.05).sum(1)
    assert own > 0.98 * max(others) and bins["share"].sum() == pytest.approx(1)


def test_the_labs_own_recording(seahaven, tmp_path):
    tables = gaze(seahaven / "logs", tmp_path, map=seahaven / "map.png")
    row = pd.read_csv(tmp_path / "tables" / "recordings.csv").iloc[0]
    counts = row[["participant", "samples", "houses_hit", "gazes", "houses_gazed", "edges", "cells"]]
    assert counts.tolist() == [3755, 55187, 193, 1028, 169, 362, 355] and row["ray_error"] < 0.01
    shares = row[["lost_fraction", "sky_fraction", "other_fraction", "house_fraction"]]
    assert shares.tolist() == pytest.approx([0.271, 0.017, 0.239, 0.472], abs=5e-4)
    assert row[["mean_distance", "median_distance"]].tolist() == pytest.approx([31.3, 22.3], abs=0.05)
    assert row[["path_length", "last_heading"]].tolist() == pytest.approx([4434, 10], abs=0.5)
    assert tables["movement"]["right"][:3].tolist() == pytest.approx([0.154, -0.052, 0.061], abs=0.005)
    assert tables["heat_peaks"]["ln_distance"].item() == pytest.approx(3.1, abs=0.05)
