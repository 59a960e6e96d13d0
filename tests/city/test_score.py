import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as formulas
from scipy import stats
from scipy.io import savemat
from statsmodels.stats.anova import AnovaRM, anova_lm

from enactive.city.tasks.anova import anova
from enactive.city.tasks.geometry import pointing_angles
from enactive.cli.main import main
from enactive.workflows.score import score

SCORES = "participant,absolute_3s,absolute_inf\na,18,20\nb,17,25\n007,20,21\n"


def balanced(people=9):
    cells = pd.MultiIndex.from_product(
        [range(people), *map(list, ["abc", "xy", "123"])], names=["person", "task", "time", "visit"]
    )
    return cells.to_frame(False).assign(accuracy=np.random.default_rng(0).normal(size=len(cells)))


def test_factors_within_people_match_statsmodels_repeated_measures():
    table, within = balanced(), ["task", "time", "visit"]
    own, theirs = (
        anova(table, within).set_index("effect"),
        AnovaRM(table, "accuracy", "person", within).fit().anova_table,
    )
    np.testing.assert_allclose(own.loc[theirs.index, ["f", "df", "df_error", "p"]], theirs)


@pytest.mark.filterwarnings("ignore:The design matrix")
def test_unequal_groups_match_a_regression_with_a_term_for_each_person():
    table = (
        balanced()
        .query("time == 'x' and visit == '1'")
        .assign(group=lambda rows: np.where(rows["person"] < 3, "map", "walk"))
    )
    own = anova(table, ["task"], ["group"]).set_index("effect")["f"]
    means = table.groupby(["group", "person"])["accuracy"].mean()
    crossed = anova_lm(
        *(formulas.ols(f"accuracy ~ C(person) + {terms}", table).fit() for terms in ("task", "task:group"))
    )
    assert own["group"] == pytest.approx(stats.f_oneway(means["map"], means["walk"]).statistic)
    assert own["task:group"] == pytest.approx(crossed["F"].iloc[1])


def test_only_people_with_every_cell_count():
    table = balanced().assign(group=lambda rows: rows["person"] % 2)
    assert set(anova(table[1:], ["task", "time", "visit"], ["group"])["participants"]) == {8}
    assert anova(table.query("task != 'a' or time != 'x'"), ["task", "time", "visit"], ["group"]).empty


def test_the_arrow_goes_from_the_target_back_to_the_prime():
    houses = pd.DataFrame({"east": [0, 10], "north": [0, 0], "orientation": [0, 180]}, [1, 2])
    # Looking south at house 2, house 1 lies to the west: on the right. Looking north at 1, house 2 is on the right too.
    assert pointing_angles(houses, pd.Series([1, 2]), pd.Series([2, 1])).tolist() == [90, 90]


def simulate(folder, size):
    """40 people in two groups. `size` scales every effect: time, group, angle, distance, dwell and a scale."""
    random = np.random.default_rng(0)
    town = pd.DataFrame(random.uniform(0, 400, (60, 2)), columns=["east", "north"]).assign(house=range(60))
    town["orientation"] = 30 * (town["house"] % 12)
    dwell, skill = random.exponential(5, (40, 60)), random.uniform(-1, 1, 40)
    index = pd.MultiIndex.from_product([range(40), ["absolute", "pointing"], ["3s", "inf"], range(36)])
    trials = index.to_frame(False, ["participant", "task", "time", "trial"])
    who, pointing, angle = trials["participant"], trials["task"] == "pointing", 30 * (1 + trials["trial"] % 6)
    first, second = random.integers(60, size=(2, len(trials)))
    metres = np.hypot(*(town[axis][first].to_numpy() - town[axis][second].to_numpy() for axis in ("east", "north")))
    ease = 0.1 * (trials["time"] == "inf") + 0.1 * (who % 2) + (angle - 105) / 800 + 0.12 * skill[who]
    ease += np.where(pointing, (200 - metres) / 1000, 0.1 * np.log1p(dwell[who, first]) - 0.15)
    facing = town["orientation"][first].to_numpy()
    absolute = pd.DataFrame({"House_Nr": first, "Correct_Angle": facing, "Wrong_Angle": facing + angle})
    pointed = pd.DataFrame(
        {"Prime_Nr": first, "Target_Nr": second, "PointingAngle_Correct": 5, "PointingAngle_Wrong": 5 - angle}
    )
    trials = (
        trials.join(absolute[~pointing])
        .join(pointed[pointing])
        .assign(group=np.where(who % 2, "walk", "<b>map"), Correct="Up")
    )
    tables = {
        "trials": trials.assign(Decision=np.where(random.random(len(trials)) < 0.55 + size * ease, "Up", "Down")),
        "houses": town,
        "familiarity": pd.DataFrame(dwell)
        .rename_axis(index="participant", columns="house")
        .stack()
        .reset_index(name="seconds"),
        "questionnaire": pd.DataFrame({"participant": range(40), "sense": skill}),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return score(folder / "trials.csv", folder / "out", **{name: folder / f"{name}.csv" for name in list(tables)[1:]})


def test_planted_effects_are_found_at_their_sizes(tmp_path):
    tables = simulate(tmp_path, 1)
    assert set(tables["anova"].query("p < 0.001")["effect"]) == {"time", "group"}
    slopes = tables["effects"].query("test == 'slope'").groupby(["effect", "task"])["mean"].mean()
    planted = {("angle", "pointing"): 30 / 800, ("distance", "pointing"): -0.1, ("familiarity", "absolute"): 0.1}
    assert slopes[list(planted)].tolist() == pytest.approx(list(planted.values()), rel=0.35)
    assert {"angle", "distance", "familiarity"} == set(tables["effects"].query("p_holm < 0.05")["effect"])
    assert abs(tables["effects"].query("test == 'symmetry'")["mean"].mean()) < 0.03  # None was planted.
    assert tables["scales"]["r"].min() > 0.3
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "There is an effect of time" in page and "<b>map" not in page


def test_a_group_with_no_effects_shows_none(tmp_path, no_report):
    tables = simulate(tmp_path, 0)
    assert tables["anova"]["p"].min() > 0.05 / len(tables["anova"])
    assert tables["effects"]["p_holm"].min() > 0.05 and tables["scales"]["p_holm"].min() > 0.05


def test_the_labs_files_with_time_outs_and_a_code_for_each_visit(tmp_path, no_report):
    roster = ["participant,person,visit"]
    for code, (person, visit, right) in enumerate([("a", 1, 1), ("a", 2, 3), ("b", 1, 0), ("b", 2, 3), ("c", 1, 2)]):
        answers = [{"Correct": "Up", "Decision": each} for each in ["Up"] * right + ["None"] * (4 - right)]
        blocks = {"Trial_3s": answers, "Trial_Inf": answers[: 3 + code % 2]}
        savemat(tmp_path / f"AlignmentVR_SubjNo_{code}.mat", {"Output": {"Absolute": blocks}})
        roster.append(f"{code},{person},{visit}")
    (tmp_path / "roster.csv").write_text("\n".join(roster))
    tables = score(sorted(tmp_path.glob("*.mat")), tmp_path / "out", participants=tmp_path / "roster.csv")
    assert tables["scores"].iloc[0][["correct", "trials", "timeouts", "accuracy"]].tolist() == [1, 4, 3, 0.25]
    assert tables["anova"][["effect", "participants"]].to_numpy().tolist() == [["time", 3]]
    assert tables["anova_visits"].set_index("effect").loc["visit", "participants"] == 2


@pytest.mark.parametrize(
    "text",
    [
        SCORES,
        "\ufeffOur scores;;\r\n;;\r\n" + SCORES.replace(",", ";").replace("\n", "\r\n;;\r\n").replace("18", "18,0"),
        SCORES.replace("participant,absolute_3s", ' VP ,"Absolute 3s"').replace(",", "\t"),
    ],
)
def test_spreadsheets_give_the_clean_result(tmp_path, no_report, text):
    (tmp_path / "scores.csv").write_bytes(text.encode())
    tables = score(tmp_path / "scores.csv", tmp_path / "out")
    assert tables["scores"]["participant"].unique().tolist() == ["a", "b", "007"]
    assert tables["anova"]["f"].item() == pytest.approx(stats.ttest_rel([18, 17, 20], [20, 25, 21]).statistic ** 2)


def test_matlabs_empty_cells_and_other_spellings(tmp_path, no_report):
    rows = [f"7.0,Pointing,Inf,Up,{decision},0,{angle},NaN" for decision, angle in [("Up", 90), ("None", 30)] * 2]
    header = "VP,Task,Time,Correct,Decision,Pointing Angle Correct,PointingAngle_Wrong,House_Nr"
    (tmp_path / "trials.csv").write_text("\n".join([header, *rows]))
    tables = score(tmp_path / "trials.csv", tmp_path / "out")
    assert tables["scores"][["participant", "correct", "timeouts"]].iloc[0].tolist() == ["7", 2, 2]
    assert tables["curves"][["level", "accuracy"]].to_numpy().tolist() == [[30, 0], [90, 1]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.csv", SCORES + "mean,18.3,22\n", "line 5, column absolute_3s: it holds '18.3', but it must be a count"),
        ("s.csv", SCORES + "d,50,61\n", "from 0 to 36"),
        ("s.csv", SCORES + "a,1,1\n", "a has two scores"),
        ("s.csv", SCORES + "d,1,1,1\n", "line 5: there are more cells"),
        ("s.csv", "who,what\n1,2\n", "no header that names the columns participant, task"),
        ("s.csv", "vp,task,time,correct,decision\n1,absolute,3s,up,left\n", "line 2, column decision: it holds 'left'"),
        ("s_1.mat", "not MATLAB", "not one of the lab's task files"),
    ],
)
def test_a_bad_file_gets_one_message_and_leaves_nothing(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(SystemExit, match=message):
        main(["score", str(tmp_path / name), "--out", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()


def test_the_labs_own_results(seahaven, tmp_path):
    found = score(seahaven / "map_64_correct_of_36.csv", tmp_path / "map")
    assert found["anova"]["f"].tolist() == pytest.approx([1.35, 14.38, 1.99], abs=0.005)
    assert found["anova_unlimited"]["f"].item() == pytest.approx(3.15, abs=0.005)
    for file in ("logs/AlignmentVR_SubjNo_3755.mat", "trials_3755.csv"):
        found = score(seahaven / file, tmp_path / file, houses=seahaven / "houses.csv")
        assert found["scores"].sort_values(["task", "time"])["correct"].tolist() == [18, 17, 17, 20, 25, 25]
        assert len(found["pointing"]) == 72 and found["pointing"]["error"].max() <= 0.5
