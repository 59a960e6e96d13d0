import json
import subprocess
import sys

import pytest

from enactive.cli.main import COMMANDS, LEARNERS, main


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS), *(["train", name] for name in LEARNERS)])
def test_every_command_has_help(words, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*words, "--help"])
    assert stop.value.code == 0 and " ".join(["enactive", *words]) in capsys.readouterr().out


def test_help_imports_nothing_heavy():
    script = (
        "import sys, atexit; from enactive.cli.main import main; atexit.register(lambda: print(*sys.modules)); main()"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script, "study", "--help"], capture_output=True, text=True
    ).stdout.split()
    assert "tyro" in loaded and not {"torch", "numba", "pandas", "matplotlib"} & set(loaded)


def test_flags_are_laid_over_the_preset(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    flags = (
        "--out quick --preset=paper --steps 16 --envs 2 --horizon 8 --minibatch 8 --image-size 36 --tower.clock False"
    )
    main(["train", "agent", *flags.split()])
    settings = json.loads((tmp_path / "quick" / "run.json").read_text())["settings"]
    assert (settings["discount"], settings["envs"], settings["tower"]["clock"]) == (0.999, 2, False)
    assert capsys.readouterr().out.strip() == str((tmp_path / "quick").resolve())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("study --out new --steps 0", "steps is 0"),
        ("study --out new --frames 3", "frames is 3"),
        ("study --out new --threads 0", "threads is 0"),
        ("study --out new --tower.floor-file absent.txt", "absent.txt"),
        ("train agent --out new --image-size 20", "image_size is 20"),
        ("train agent --out new --envs 1 --horizon 2", "minibatch is 256"),
        ("train agent --out new --image-size 1024 --horizon 1000", "the limit is 16 GiB"),
        ("train agent --out new --tower.starting-floor 100", "starting_floor is 100"),
        ("train agent --out new --curiosity rnd", "set motive"),
        ("train clone --out new", "needs an agent"),
        ("train autoencoder --out new --agent absent", "absent holds no run"),
        ("train classifier --out new --frames 9999999", "the limit is 16 GiB"),
        ("study --out new --per-label 2", "per_label is 2"),
        ("study --out new --control-frames 2", "frames is 2"),
        ("stimuli absent --out new.h5", "holds no run"),
        ("concepts absent.npy --out new", "absent.npy"),
        ("evaluate new", "holds no run"),
        ("record new --out new.h5", "holds no run"),
        ("analyze absent.npy --out new", "absent.npy"),
        ("report new", "new"),
        ("play --size 5", "size is 5"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(command, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    said = f"{stop.value.code}{capsys.readouterr().err}"
    assert stop.value.code and cause in said and "pydantic" not in said
    assert not list(tmp_path.iterdir())
