"""Check that a stored study's files agree with each other, and raise ValueError if they do not."""

from itertools import product
from math import prod
from typing import Any

from dimred.phrases import joined
from dimred.settings import CHAIN_SIGN
from dimred.store import version_1
from dimred.store.schema import Results, Run


def check_references(results: Results) -> None:
    """Refuse files that do not reference the same runs, tables and reducers. Types are checked on reading."""
    runs, tables = results.findings.runs, results.findings.data
    records: list[Any] = [*results.findings.verdict, *results.findings.geometry, *results.details]
    run_indices = {record.run for record in [*records, *results.models, *results.held_out]}
    if (
        not runs
        or not run_indices <= set(range(len(runs)))
        or any(run.table not in range(len(tables)) for run in runs)
    ):
        raise ValueError("Its JSON files reference a run or a table that study.json does not list.")
    for run_index, run in enumerate(runs):
        if missing_keys := [key for key in version_1.SETTINGS if key not in run.settings]:
            raise ValueError(
                f"In study.json, the settings of run {run_index} lack {joined(missing_keys, 3)}."
            )
        summary, verdict = results.rows_of(results.summary, run_index), results.verdict_of(run_index)
        referenced_reducers = set(summary["reducer"]) | set(verdict.estimates if verdict else ())
        if (
            not len(summary)
            or not referenced_reducers <= set(run.settings["reducer"])
            or run.settings["metric"] not in summary
        ):
            raise ValueError(f"summary.csv and study.json list different candidates for run {run_index}.")
        if verdict and not {*verdict.contestants.values(), *verdict.recommended} <= verdict.estimates.keys():
            raise ValueError(f"In study.json, the verdict of run {run_index} lacks a reducer's estimate.")
        if verdict and verdict.estimates.keys() != verdict.intervals.keys():
            raise ValueError(f"In study.json, the verdict of run {run_index} lacks a reducer's interval.")


def check_row_counts(results: Results) -> None:
    """Refuse a summary.csv, scores.csv or folds.csv that has lost or gained rows."""
    for run_index, run in enumerate(results.findings.runs):
        summary, scores, folds = (
            results.rows_of(frame, run_index) for frame in (results.summary, results.scores, results.folds)
        )
        split_count = run.design.folds * run.design.repeats
        scored_count = int((summary["status"] == "ok").sum())
        # Candidates that have scores but no row in the summary are missing from the summary.
        unlisted_count = max(len(scores) // split_count - scored_count, 0)
        candidate_count = run.candidate_count or max(
            _count_required_candidates(run), len(summary) + unlisted_count
        )
        _check_row_count("summary.csv", run, len(summary), candidate_count)
        _check_row_count("scores.csv", run, len(scores), scored_count * split_count)
        if scored_count:
            _check_row_count("folds.csv", run, len(folds), scores["n_test"].sum() // scored_count)


def _check_row_count(file_name: str, run: Run, row_count: int, expected_count: int) -> None:
    if row_count != expected_count:
        raise ValueError(
            f"{file_name} has {row_count:,} rows for {run.data}, and should have {expected_count:,}."
        )


def _count_required_candidates(run: Run) -> int:
    """Return the fewest rows that summary.csv can have, for a run that lacks `candidate_count`.

    The count is exact unless `n_components` is auto, which omits the counts beyond a table's rank.
    """
    settings, total = run.settings, 0
    requested_counts = settings["n_components"]
    chains = settings.get("chains", settings["scaler"])
    for chain, reducer, classifier in product(chains, settings["reducer"], settings["classifier"]):
        steps = [chain] if chain in settings["scaler"] else chain.split(CHAIN_SIGN)
        prefixes = (
            *(f"scaler.{step}." for step in steps),
            f"reducer.{reducer}.",
            f"classifier.{classifier}.",
        )
        tuned_values = [
            values for key, values in settings.get("tune", {}).items() if key.startswith(prefixes)
        ]
        runnable_counts = run.design.counts.get(reducer, [])
        if requested_counts == "auto" or runnable_counts == [None]:
            row_count = min(len(runnable_counts), 1)
        else:
            row_count = len(requested_counts)
        total += row_count * prod(map(len, tuned_values))
    return total
