"""dimred predict: apply a study's recommended pipeline to new rows."""

import argparse
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dimred.cli.exit import exit_with, printable
from dimred.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from dimred.data import NewRows
    from dimred.store.schema import TableSummary

_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but the tab and the line feed

EPILOG = """\
example:
  dimred predict results/example new.csv --out predictions.csv

Columns are matched by name. The output has the table's other columns (such as ids), then
`predicted`, a `probability_` for each class where the classifier has them, and the `component_` scores.
"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dimred predict",
        description="Apply a study's recommended pipeline to new rows.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("study", metavar="STUDY_DIR")
    parser.add_argument("table", help="the new rows: a file or an http(s) URL")
    parser.add_argument("read", nargs="*", metavar="read.key=value", help="how to read it, as in dimred run")
    parser.add_argument("--out", type=Path, help="a new CSV file (default: print it)")
    parser.add_argument("--force", action="store_true", help="replace the --out file if it exists")
    parser.add_argument("--reducer", help="whose pipeline to use (default: the best)")
    parser.add_argument("--run", type=int, help="which run of a sweep")
    parser.add_argument("--data", help="the studied table, if the pipeline needs rows that were not kept")
    parser.add_argument(
        "--trust", action="store_true", help="build the study's plug-ins, which runs their code"
    )
    return parser


def _predictions(pipeline: Any, rows: NewRows) -> pd.DataFrame:
    import pandas as pd

    from dimred.engine.preprocess import dense

    scores, classifier = pipeline[:-1].transform(rows.X), pipeline[-1]
    columns = {"predicted": classifier.predict(scores)}
    if hasattr(classifier, "predict_proba"):
        names = [f"probability_{label}" for label in classifier.classes_]
        columns |= dict(zip(names, classifier.predict_proba(scores).T, strict=True))
    if "reducer" in pipeline.named_steps:
        columns |= {f"component_{i}": column for i, column in enumerate(dense(scores).T, 1)}
    ids = rows.ids.rename(columns={name: f"input_{name}" for name in columns})
    results = pd.DataFrame(columns).astype({"predicted": object})
    results.loc[pd.isna(rows.X).all(axis=1)] = None  # the medians alone say nothing about a row
    return pd.concat([ids.reset_index(drop=True), results], axis=1)


def _cautions(rows: NewRows, extremes: np.ndarray, table: TableSummary) -> list[str]:
    """Gaps, and values further outside the training range than that range is long."""
    import numpy as np

    from dimred.phrases import count, listed

    X, (low, high) = rows.X, extremes
    gaps, notes = np.isnan(X), []
    far = (2 * low - high > X) | (2 * high - low < X)
    if rows.by_position and len(X) > 1 and (far.mean(axis=0) > 0.5).sum() > 1:
        raise InputError(
            "The columns seem shifted: matched by position, several lie far outside their training range.\n"
            f"Give all {len(table.columns)} training columns, or only the {X.shape[1]} features."
        )
    if far.any():
        names = listed(np.array(table.features)[far.any(axis=0)])
        notes.append(f"Far outside the training range in {count(far.any(axis=1).sum(), 'row')}: {names}.")
    if (empty := gaps.all(axis=1)).any():
        notes.append(f"No prediction for {count(int(empty.sum()), 'row')} without any measurement.")
    if filled := int(gaps[~empty].sum()):
        notes.append(f"Filled {count(filled, 'missing value')} with the training medians.")
    return notes


def _read_settings(words: list[str]) -> dict[str, Any]:
    """The `read` settings among these words, checked, by the names of their fields."""
    from dimred.config.arguments import parse
    from dimred.config.keywords import from_keywords

    keywords = {}
    for word in words:
        if not word.startswith("read."):
            raise InputError(f"Only read.* settings apply here, not {word}.")
        key, values, _ = parse(word, multirun=False)
        keywords[key] = values[0]
    read = from_keywords(keywords)[0].source.read
    return {field: value for field, value in vars(read).items() if f"read.{field}" in keywords}


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    out = arguments.out and arguments.out.expanduser()
    if out and out.exists() and not (arguments.force and out.is_file()):
        raise InputError(f"{out} exists. Choose a new file, or pass --force to replace it.")

    from dimred.api import load
    from dimred.data import read_new_rows
    from dimred.store.files import csv_text, write_csv

    study = load(arguments.study)
    model = study.model(arguments.reducer, arguments.run)
    table, verdict = study.results.table_of(model.run), study.results.verdict_of(model.run)
    rows = read_new_rows(arguments.table, table.recipe, _read_settings(arguments.read))
    notes = [*rows.notes, *_cautions(rows, model.extremes, table)]
    if verdict and verdict.cautions:
        notes.append(" ".join(["Caution from the study:", verdict.headline, *verdict.cautions]))
    pipeline = study.pipeline(arguments.reducer, arguments.run, arguments.trust, arguments.data)
    frame = _predictions(pipeline, rows)

    used = {key: value for key, value in model.setting.items() if key != "tuned"} | model.setting.tuned
    setting = ", ".join(f"{key}={value}" for key, value in used.items())
    print(printable("\n".join([f"Predicted with {setting}.", *notes])), file=sys.stderr)
    if out:
        write_csv(out, frame, signed_words=True)
        print(printable(str(out)))
    else:
        print(_CONTROL_CODES.sub(lambda code: printable(code[0]), csv_text(frame, signed_words=True)), end="")
    return 0


if __name__ == "__main__":
    exit_with(main)
