"""The examples in the README and docs/ run, in order, beside files with the names that they use."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from reference_steps import spectra
from sklearn.datasets import load_wine
from support import ROOT, shared

from dimred.__main__ import dispatch_command

# Appended to each `dimred run`, to save time. Other tests cover the repeats and the report.
QUICK_OVERRIDES = ["repeats=1", "folds=2", "report=false"]
# Such a command needs a remote cluster, so only its settings are checked.
CLUSTER_PATTERN = re.compile(r"tcp://HOST|submitit_slurm")
REAL_TABLE_PATTERN = re.compile(r"data=(FTIR|sacurine|Khan|qiime)")


def read_code_blocks(page):
    tokens = MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence" and token.info != "text"]


def split_commands(script):
    return script.replace("\\\n", " ").splitlines()


PAGES = [page.relative_to(ROOT).as_posix() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]
REAL_TABLE_COMMANDS = [
    command
    for page in PAGES
    for _, script in read_code_blocks(page)
    for command in split_commands(script)
    if REAL_TABLE_PATTERN.search(command)
]


def write_example_files():
    X, y = spectra(rows=36, points=24)
    labels, names = np.array(["Crete", "Sicily", "Jaen"])[y], [f"S{i}" for i in range(len(y))]
    table = pd.DataFrame(X.round(4), columns=np.arange(24) * 50 + 800)
    bottles = np.arange(len(y)) % 18
    table.assign(origin=labels, bottle=[f"bottle {i}" for i in bottles]).to_csv("oils.csv", index=False)
    for name in "spectra.csv", "peaks.csv":
        table.assign(label=labels).to_csv(name, index=False)
    genes = np.random.default_rng(0).normal(size=(len(y), 210)) + y[:, None]
    pd.DataFrame(genes).add_prefix("gene").assign(label=labels).to_csv("genes.csv", index=False)
    table.assign(y=labels)[:24].to_csv("train.csv", index=False)
    table.assign(y=labels)[24:].to_csv("test.csv", index=False)

    matrix = table.add_prefix("peak").set_axis(pd.Index(names, name="sample"))
    matrix.to_csv("peaks.tsv", sep="\t")
    matrix.T.rename_axis("feature").to_csv("feature-table.tsv", sep="\t")
    pd.DataFrame({"sample": names, "diagnosis": labels}).to_csv("samples.csv", index=False)
    pd.DataFrame({"sample": names, "body-site": labels}).to_csv("metadata.tsv", sep="\t", index=False)
    header = pd.DataFrame({"Sample": bottles + 1, "Code": y + 1, "Origin": labels})
    pd.concat([header, table], axis=1).T.to_csv("ftir.csv", header=False)

    load_wine(as_frame=True).data.head().to_csv("new.csv", index=False)
    for study_directory in "results/example", "STUDY_DIR":
        shutil.copytree(ROOT / "results/example", study_directory)


def run_command(command):
    program, *arguments = shlex.split(re.sub(r"permutations=\d+", "permutations=3", command))
    if program != "dimred":
        subprocess.run(command, shell=True, check=True)
        return
    if arguments[0] == "run":
        arguments += QUICK_OVERRIDES + (["--cfg", "job"] if CLUSTER_PATTERN.search(command) else [])
    assert dispatch_command(arguments) == 0, command


@pytest.mark.parametrize("page", [page for page in PAGES if read_code_blocks(page)])
@pytest.mark.usefixtures("stub_figure_rendering")
def test_page_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dimred.engine.splits.auto_repeats", lambda *_: 1)  # for the Python examples
    write_example_files()
    for language, code in read_code_blocks(page):
        if language == "python":
            exec(compile(code, page, "exec"), {})
        elif language == "yaml":  # its first line is a comment with the file's path
            path = Path(code.splitlines()[0].removeprefix("# "))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(code)
        else:
            for command in split_commands(code):
                # .ci/run runs the README's commands that install dimred.
                if not (command.startswith("python3 -m venv") or command in REAL_TABLE_COMMANDS):
                    run_command(command)


@pytest.mark.parametrize("command", REAL_TABLE_COMMANDS, ids=lambda command: command.split()[2])
def test_real_table_example_runs(command, tmp_path, monkeypatch):
    monkeypatch.chdir(shared("data"))
    run_command(f"{command} {shlex.quote(f'out={tmp_path}')}")
    assert (tmp_path / "study.json").is_file()
