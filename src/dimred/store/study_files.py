"""A study's results to its folder and back. docs/format.md describes every file."""

from pathlib import Path
from zipfile import BadZipFile

import msgspec
import pandas as pd

from dimred.errors import InputError
from dimred.inference.metrics import COUNT_METRICS
from dimred.phrases import joined
from dimred.store import codec, frames, integrity, version_1
from dimred.store.details import Details, HeldOut, TableSamples
from dimred.store.files import read_csv, write_csv, write_long_csv, write_text
from dimred.store.folder import UNFINISHED
from dimred.store.models import Model, TrainingRows
from dimred.store.schema import FORMAT_VERSION, Findings, Results

TRAINING_ROWS = "training_rows.npz"
_TEXT = ["data", "scaler", "reducer", "classifier", "status", "reason"]
_NUMBERS = {
    "scores": ["n_components", "repeat", "fold", "n_train", "n_test", *COUNT_METRICS],
    "summary": ["n_components", *COUNT_METRICS, *(f"{metric}_std" for metric in COUNT_METRICS)],
    "folds": ["repeat", "fold", "row"],
}
_TEXT_IN = {"scores": _TEXT[:4], "summary": _TEXT, "folds": _TEXT[:1]}


def stored_training_rows(results: Results) -> dict[int, TrainingRows]:
    """Those that `write` keeps: by default, only what a run's recommended pipeline cannot do without."""
    kept = {}
    for position, rows in results.training_rows.items():
        model = results.models[position]
        wanted = results.findings.runs[model.run].settings.get("training_rows", "all")
        if wanted == "all" or (wanted == "needed" and model.setting.reducer == results.favourite(model.run)):
            kept[position] = rows
    return kept


def write(results: Results, folder: Path) -> None:
    """study.json comes last: its presence says that the rest is whole."""
    for name in _NUMBERS:
        write_csv(folder / f"{name}.csv", getattr(results, name))
    if results.held_out:
        write_long_csv(folder / "predictions.csv", frames.prediction_parts(results), _is_ascii(results))
    codec.write_with_arrays(folder / "held_out.json", (results.samples, results.held_out))
    codec.write_with_arrays(folder / "details.json", results.details)
    codec.write_with_arrays(folder / "models.json", results.models)
    if kept := stored_training_rows(results):
        arrays = {
            f"{i}/{name}": array
            for i, rows in kept.items()
            for name, array in rows._asdict().items()
            if array is not None
        }
        codec.write_arrays(folder / TRAINING_ROWS, arrays)
    if results.config:
        write_text(folder / "config.yaml", results.config)
    codec.write_json(folder / "study.json", results.findings)


def _is_ascii(results: Results) -> bool:
    """Whether every name that predictions.csv holds is."""
    names = [str([table.name, *table.classes]) for table in results.findings.data]
    names += [str(each.setting) for each in results.models]
    for table in results.samples:
        texts = [each for each in (table.samples.names, table.samples.groups) if each is not None]
        if any((each.view("u4") > 127).any() for each in texts):
            return False
    return all(name.isascii() for name in names)


def read(folder: Path) -> Results:
    if not (folder / "study.json").is_file():
        hint = "It has no study.json."
        if (folder / UNFINISHED).is_dir():
            hint = "It is unfinished: run its command again with the same out= folder."
        raise InputError(f"{folder} is not a stored study. {hint}")
    try:
        return _read(folder)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, EOFError, BadZipFile, msgspec.MsgspecError) as error:
        raise InputError(
            f"The study in {folder} is damaged: {type(error).__name__}: {error}\n"
            "If a file was edited or saved again, restore it, or run the study again in a new folder."
        ) from error


def _read(folder: Path) -> Results:
    tree = codec.read_json(folder / "study.json")
    version = tree["format_version"]
    if version > FORMAT_VERSION:
        raise InputError(
            f"{folder} is stored in format version {version}, and this dimred reads up to "
            f"version {FORMAT_VERSION}. Upgrade dimred to open the newer format."
        )
    samples: list[TableSamples] = []
    held_out: list[HeldOut] = []
    if version == 1:
        findings = version_1.findings(tree)
        details = version_1.details(folder, findings)
        models, training_rows = version_1.models(folder)
    else:
        findings = codec.typed(tree, Findings)
        samples, held_out = codec.read_with_arrays(
            folder / "held_out.json", tuple[list[TableSamples], list[HeldOut]]
        )
        details = codec.read_with_arrays(folder / "details.json", list[Details])
        models = codec.read_with_arrays(folder / "models.json", list[Model])
        training_rows = _read_training_rows(folder / TRAINING_ROWS)
    scores, summary, folds = (_read_table(folder, name, findings) for name in _NUMBERS)
    config = folder / "config.yaml"
    text = config.read_text(encoding="utf-8-sig") if config.is_file() else ""
    results = Results(
        findings, scores, summary, folds, samples, held_out, details, models, training_rows, text
    )
    integrity.check_references(results)
    integrity.check_row_counts(results)
    return results


def _read_training_rows(path: Path) -> dict[int, TrainingRows]:
    arrays = codec.read_arrays(path) if path.is_file() else {}
    positions = {int(name.partition("/")[0]) for name in arrays}
    return {
        i: TrainingRows(arrays[f"{i}/rows"], arrays[f"{i}/labels"], arrays.get(f"{i}/groups"))
        for i in positions
    }


def _read_table(folder: Path, name: str, findings: Findings) -> pd.DataFrame:
    tuned = [item for run in findings.runs for item in (run.settings.get("tune") or {}).items()]
    frame = read_csv(
        folder / f"{name}.csv", _TEXT + [key for key, values in tuned if not frames.are_numbers(values)]
    )
    if lost := [column for column in (*_TEXT_IN[name], *_NUMBERS[name]) if column not in frame]:
        raise ValueError(f"{name}.csv lacks {joined(lost, 3)}.")
    if len(frame) and (wrong := frame[_NUMBERS[name]].select_dtypes(exclude="number").columns.tolist()):
        raise ValueError(f"In {name}.csv, {joined(wrong, 3)} should hold numbers.")
    return frames.with_swept(frame, [run.swept for run in findings.runs])
