"""dimred run: a study from the command line."""

import argparse
import shlex
import sys
import textwrap
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dimred.cli.exit import exit_with
from dimred.config.catalog import default_options, options
from dimred.errors import InputError
from dimred.settings import GROUPS, Settings

if TYPE_CHECKING:
    from dimred.analysis.plan import Plan
    from dimred.config.sweep import Sweep

EPILOG = """\
examples:
  dimred run                                     PCA against LDA on Wine
  dimred run data=oils.csv target=origin group=bottle
  dimred run 'reducer=[pca,lda]' 'n_components=[1,2,5]'
  dimred run -m reducer=pca,lda scaler=none,standard 'n_components=range(1,14)'
  dimred run data=spectra.csv 'scaler=[snv,snv+savgol]'
  dimred run experiment=wine_tutorial

the table:
  data          wine*, iris, breast_cancer, digits, a file or an http(s) URL
  target, sample, drop, keep   columns, by name or by position from 0
  group, batch  a column, found if there is one; false for none
  exclude       classes or samples to leave out: 'exclude=[QC,S17]'
  features      the columns to use: names, globs or ranges, 'features=[900:1800]'
  group_pattern, labels, test_data
  read.sep, read.decimal, read.header, read.skip_rows, read.encoding,
  read.sheet, read.transpose, read.missing; labels_read.* for the sample sheet

the grid:
{scaler}
                or a chain, applied left to right: scaler=snv+savgol
{reducer}
{classifier}
  n_components  auto*, a count, a variance share such as 0.95, or a list
  tune          values for the inner folds: 'tune.classifier.svm.C=[0.1,1,10]'
  balance       auto*, true, false: whether classifiers weigh classes equally
{experiment}

folds, the verdict and output:
  cv            kfold*, holdout, loo; with folds, repeats, test_size, seed
  metric        balanced_accuracy*, accuracy, f1_macro, roc_auc; with margin
  positive      the class that sensitivity refers to
  verdict, report, walkthrough, permutations, train_sizes
  training_rows needed*, all, none: whose training rows the folder keeps
  n_jobs, engine (local*, dask), scheduler, out

* is the default. +reducer=pls adds a method to the grid, '~reducer=none'
removes one, and '~key' resets a setting.

afterwards:
  dimred report STUDY_DIR
  dimred predict STUDY_DIR new.csv --out predictions.csv
  dimred run --config-path STUDY_DIR --config-name config
"""


def _help_line(group: str) -> str:
    names = [f"{name}*" if name in default_options(group) else name for name in options(group)]
    return textwrap.fill(", ".join(names), 80, initial_indent=f"  {group:14}", subsequent_indent=" " * 16)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dimred run",
        usage="%(prog)s [options] [key=value ...]",
        description="PCA or LDA, with which scaling and how many components? Runs and reports a study.",
        epilog=EPILOG.format_map({group: _help_line(group) for group in (*GROUPS, "experiment")}),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("settings", nargs="*", metavar="key=value")
    add("-m", "--multirun", action="store_true", help="sweep over values separated by commas")
    add("-cd", "--config-dir", metavar="DIR", help="a folder with your own options and presets")
    add("-cp", "--config-path", metavar="DIR", help="the folder of a whole config, such as a study's")
    add("-cn", "--config-name", metavar="NAME", help="that config's name, if it is not 'config'")
    add("-c", "--cfg", choices=["job", "hydra", "all"], help="show the settings and stop")
    add("-p", "--package", metavar="KEY", help="with --cfg, show only this part")
    add("--resolve", action="store_true", help="with --cfg, fill in ${...} in Hydra's own settings too")
    add("-r", "--run", action="store_true", help=argparse.SUPPRESS)  # Hydra's flag for what is done anyway
    return parser


def _recorded_command(argv: list[str]) -> str:
    """The command that repeats the study, without its folder and without the secrets in URLs."""
    from dimred.config.arguments import key_of, without_secrets
    from dimred.config.folder import FOLDER_KEYS

    words = [without_secrets(word) for word in argv if key_of(word) not in ("out", *FOLDER_KEYS)]
    return shlex.join(["python", "-m", "dimred.run", *words])


def _launch(sweep: Sweep, plan: Plan, folder: Path, checkpoints: Path) -> None:
    from dimred.config.credentials import pickle_without_credentials, unpickle_with_credentials
    from dimred.workflow import run_job

    jobs: list[tuple[Settings, bool]] = []
    for position, run in enumerate(plan.runs):
        jobs += [(part, run.selects) for part in sweep.parts(position, run.settings)]
    task = partial(run_job, checkpoints=checkpoints.resolve())
    with pickle_without_credentials(jobs) as payload:
        sweep.launch(
            lambda index: task(*unpickle_with_credentials(payload)[index]),
            len(jobs),
            (folder / "jobs").resolve(),
        )


def _run_study(sweep: Sweep, command: str) -> int:
    from dimred.cli import terminal
    from dimred.store.folder import new_folder, remove_unused_directory
    from dimred.workflow import load_plan, run_in_folder

    first, plan = sweep.runs[0], load_plan(sweep.runs, command)
    terminal.show_plan(plan)
    folder = Path(first.out).expanduser() if first.out else new_folder(plan.tables[0].name)
    launch = partial(_launch, sweep, plan, folder) if sweep.launcher else None
    try:
        with terminal.progress() as progress:
            finished = run_in_folder(plan, folder, progress, launch)
    except (OSError, KeyboardInterrupt) as error:
        error.add_note(f"Finished folds are saved. To go on: {command} {shlex.quote(f'out={folder}')}")
        raise
    except InputError:
        if not first.out:
            remove_unused_directory(folder)
        raise
    terminal.show_results(plan, finished)
    print(folder / "report.html" if first.report else folder)
    return 1 if (finished.results.summary["status"] == "failed").any() else 0


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    flags = _parser().parse_intermixed_args(argv)
    if (flags.resolve or flags.package) and not flags.cfg:
        raise InputError("--resolve and --package go with --cfg, as in: --cfg job --resolve")

    # Imports come as late as they can, so that help and a mistyped setting answer at once.
    from dimred.config.show import shown
    from dimred.config.sweep import Sweep

    sweep = Sweep(flags.settings, flags.multirun, flags.config_dir, flags.config_path, flags.config_name)
    if flags.cfg:
        print(shown(sweep, flags.cfg, flags.package, flags.resolve), end="")
        return 0
    return _run_study(sweep, _recorded_command(argv))


if __name__ == "__main__":
    exit_with(main)
