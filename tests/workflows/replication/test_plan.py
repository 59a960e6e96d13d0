import tomllib

import pytest

from enactive.workflows.replication.jobs import plan_jobs
from enactive.workflows.replication.plan import BUILT_IN, File, read_plan, unfold


@pytest.fixture
def plan(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "study.toml").write_bytes(text.encode(encoding))
        return read_plan(tmp_path / "study.toml")

    return read


def test_a_control_brings_what_it_needs_with_its_own_seeds(plan):
    found = plan('seeds = [0, 1]\r\ncontrol_seeds = [1, 7]\r\ncontrols = ["shuffled_rewards"]', "utf-8-sig").conditions
    seeds = {"agent": (0, 1, 7), "kitten": (1, 7), "shuffled_rewards": (1, 7)}
    assert [(name, each.seeds) for name, each in found.items()] == list(seeds.items())


def test_a_sweep_gives_every_combination_over_the_shared_settings(plan):
    text = "[settings]\nsteps = 5000\ntower.clock = false\n[condition.mine]\nlike = 'relu'\n"
    found = plan(text + "sweep.epochs = [1, 2]\nsweep.tower.rewards = ['dense', 'sparse']").conditions
    config = found["mine-epochs=2-rewards=sparse"].seeded(4)
    assert len(found) == 5 and (config.epochs, config.steps, config.activation, config.seed) == (2, 5000, "relu", 4)
    assert (config.tower.rewards, config.tower.clock) == ("sparse", False)


def test_every_built_in_condition_unfolds_and_each_job_follows_its_needs():
    for found in (read_plan("standard"), unfold(File(conditions=tuple(tomllib.loads(BUILT_IN.read_text("utf-8")))))):
        before = set()
        for job in plan_jobs(found):
            assert before.issuperset(job.after) and job.name not in before
            before.add(job.name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds = [0, 1", "Unclosed array"),
        ("# To do", "it is empty"),
        ("version = 2", "format version 2"),
        ("sedes = [1]", "no setting 'sedes'"),
        ("seeds = []", "at least 1 item"),
        ("seeds = [1.5]", "valid integer"),
        ("[settings]\nseed = 1", "no single seed"),
        ("[settings]\ntower = 1", "tower must be a table"),
        ("conditions = ['kiten']", "no condition 'kiten'; there are agent"),
        ("[condition.a]\nlearning_rat = 1", "the condition a: there is no setting 'learning_rat'"),
        ("[condition.a]\nsteps = 10000", "share their steps"),
        ("[condition.'../a']", "cannot name a condition"),
        ("[condition.a]\nsweep.tower.floor_file = ['../b']", "plain words"),
        ("[condition.a]\nsweep.epochs = 3", "a list for each setting"),
        ("[condition.a]\nlike = 'a'", "like itself"),
        ("[condition.a]\nactor = 'a'\nyoke = 'passive'", "follows itself"),
        ("[condition.a]\nagainst = 'b'\n[condition.b]\nagainst = 'a'", "in a circle"),
        ("[condition.a]\nagainst = 'step_size'", "is a sweep"),
        ("[condition.a]\nactor = 'relu'\nyoke = 'passive'", "keep_trail"),
        ("[condition.a]\nlike = 'kitten'\nenvs = 8", "its actor's envs"),
        ("[condition.a]\nlearner = 'classifier'", "needs an actor"),
        ("[slurm]\npartition = 'a\\nb'", "partition"),
        (f"seeds = {list(range(2001))}", "2,001 runs"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(plan, text, message):
    with pytest.raises(ValueError, match=f"study.toml: .*{message}"):
        plan(text)
