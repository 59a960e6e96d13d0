import pytest

from enactive.workflows.evaluate import score
from enactive.workflows.runs import Run
from enactive.workflows.trained import trained


def test_the_shipped_agent_climbs_and_nothing_is_overwritten(tmp_path):
    runs = trained(tmp_path)
    assert list(runs) == ["agent", "autoencoder", "classifier"] and trained(tmp_path) == runs
    agent, *controls = (Run(folder, "cpu") for folder in runs.values())
    assert all(each.untrained().visual.first.weight.equal(agent.untrained().visual.first.weight) for each in controls)
    assert score(agent, {"agent": agent.network}, 4, total_floors=4)["episodes"]["floor"].min() >= 3
    (runs["classifier"] / "weights.safetensors").write_text("mine")
    with pytest.raises(ValueError, match="classifier already holds something else"):
        trained(tmp_path)
