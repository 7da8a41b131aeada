import subprocess
import sysconfig
from pathlib import Path

import pytest

import dimred
from dimred.__main__ import dispatch_command

SCRIPT = Path(sysconfig.get_path("scripts"), "dimred")


def test_script_finds_a_plug_in_in_the_working_directory(tmp_path):
    """As `python -m dimred.run` does."""
    (tmp_path / "mine/classifier").mkdir(parents=True)
    (tmp_path / "mine/classifier/local.yaml").write_text("_target_: local_module.Classifier")
    (tmp_path / "local_module.py").write_text("from sklearn.naive_bayes import GaussianNB as Classifier")
    arguments = "run -cd mine classifier=local data=iris n_components=1 repeats=1 report=false out=study"
    subprocess.run([SCRIPT, *arguments.split()], cwd=tmp_path, check=True, capture_output=True)
    assert dimred.load(tmp_path / "study").verdict.recommended["lda"].classifier == "local"


def test_script_exits_with_status_2_on_bad_input(tmp_path):
    process = subprocess.run([SCRIPT, "run", "fold=3"], cwd=tmp_path, capture_output=True, text=True)
    assert (process.returncode, process.stderr.splitlines()[0]) == (
        2,
        "Error: Unknown setting 'fold'. Did you mean folds?",
    )


@pytest.mark.parametrize("command", ["run", "predict", "report"])
def test_help_shows_subcommand_usage(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        dispatch_command([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: dimred {command} ")


@pytest.mark.parametrize("arguments", [[], ["data=table.csv"]])
def test_missing_command_lists_the_commands(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        dispatch_command(arguments)
    assert "{run,predict,report}" in capsys.readouterr().err
