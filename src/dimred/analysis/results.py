"""A plan becomes results in two stages: what the folds give, and then what is fitted on all rows."""

import json
import logging
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pyarrow

from dimred.analysis import descriptions, fingerprints
from dimred.analysis.comparison import make_verdict
from dimred.analysis.diagnostics import diagnostics
from dimred.analysis.evaluation import Evaluation, evaluate_run
from dimred.analysis.fits import Fitter
from dimred.analysis.geometry import measure
from dimred.analysis.grid_scores import fold_table, score_tables
from dimred.analysis.plan import Plan, RunPlan, nothing_can_run
from dimred.analysis.refit import stored_models
from dimred.engine.runner import Progress, Runner, open_workers
from dimred.engine.workers import LocalWorkers, collected_warnings
from dimred.inference.ranks import rank
from dimred.inference.verdict import Verdict
from dimred.methods.plain import plain
from dimred.methods.threads import thread_pools
from dimred.store.checkpoint import Checkpoint
from dimred.store.frames import label_runs
from dimred.store.schema import FORMAT_VERSION, Findings, Ranks, Results, best_reducer

THREADED_VALUES = 2**20  # on smaller tables, waking BLAS's threads costs more than they save

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scored:
    """All that the folds give."""

    evaluations: list[Evaluation]
    scores: pd.DataFrame
    summary: pd.DataFrame
    run_summaries: list[pd.DataFrame]  # each run's part of `summary`
    verdicts: list[Verdict]


def open_checkpoint(root: Path, run: RunPlan, table_hash: str, own_only: bool = False) -> Checkpoint:
    folder = root / fingerprints.splits_fingerprint(run, table_hash)
    return Checkpoint(folder, fingerprints.candidate_keys(run), own_only)


def score(
    plan: Plan, checkpoints: list[Checkpoint] | None = None, progress: Progress | None = None
) -> Scored:
    evaluations = []
    with collected_warnings() as messages, open_workers(plan.runs[0].settings) as workers:
        for number, run in enumerate(plan.runs):
            log.info("Run %d, on %s: %d candidates.", number + 1, run.table.name, len(run.grid.candidates))
            label = f"Run {number + 1} of {len(plan.runs)}: " if len(plan.runs) > 1 else ""
            runner = Runner(run.work, workers, checkpoints[number] if checkpoints else None, progress, label)
            evaluations.append(evaluate_run(run, runner, run.selects))
    for message in sorted(messages)[:5]:
        log.warning("A method warned: %s", message[:300])

    run_scores, run_summaries = map(list, zip(*map(score_tables, evaluations), strict=True))
    scores, summary = _as_one(plan, run_scores), _as_one(plan, run_summaries)
    if not (summary["status"] == "ok").any():
        # Failed candidates are listed before skipped ones, as the more likely cause.
        raise nothing_can_run(summary.sort_values("status", kind="stable")["reason"].tolist())
    verdicts = [make_verdict(evaluation, number) for number, evaluation in enumerate(evaluations)]
    return Scored(evaluations, scores, summary, run_summaries, [verdict for verdict in verdicts if verdict])


def _as_one(plan: Plan, frames: list[pd.DataFrame]) -> pd.DataFrame:
    frame = label_runs(frames, [plain(run.settings.swept) for run in plan.runs])
    if "n_components" not in frame:
        return frame
    counts = frame["n_components"].astype(float)
    return frame.assign(n_components=counts.astype(int) if (counts >= 1).all() else counts)


def complete(plan: Plan, scored: Scored, identity: fingerprints.Identity) -> Results:
    """Adds all that is fitted outside the folds: geometry, the figures' data and the stored pipelines."""
    pyarrow.system_memory_pool().release_unused()  # the threads' freed memory, before the largest fits
    geometry, details, models, runs, drawn = [], [], [], [], set()
    verdicts = {verdict.run: verdict for verdict in scored.verdicts}
    with collected_warnings(), thread_pools().limit(limits=_threads(plan)):
        for number, run in enumerate(plan.runs):
            evaluation = replace(scored.evaluations[number], plan=run)  # whose rows may be a later copy
            fitter, table = Fitter(run, run.folds.final), plan.table_number(run)
            pipelines, refit_notes = stored_models(evaluation, fitter, number)
            entries, geometry_notes = measure(evaluation, fitter, number)
            models += pipelines
            geometry += entries
            summary, notes = scored.run_summaries[number], [*run.notes, *refit_notes, *geometry_notes]
            runs.append(descriptions.run(evaluation, table, len(summary), notes))
            if table not in drawn and evaluation.recommended:
                drawn.add(table)
                favourite = best_reducer(
                    list(evaluation.recommended), runs[-1].settings, verdicts.get(number), summary
                )
                details.append(diagnostics(evaluation, fitter, number, str(favourite)))
    findings = Findings(
        format_version=FORMAT_VERSION,
        created=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        command=plan.command,
        fingerprint=identity.study,
        code_fingerprint=identity.code,
        versions=fingerprints.versions(),
        settings=runs[0].settings,
        verdict=scored.verdicts,
        ranks=_ranks(scored.verdicts),
        data=[descriptions.table(*each) for each in zip(plan.tables, identity.tables, strict=True)],
        runs=runs,
        geometry=geometry,
    )
    return Results(
        findings=findings,
        scores=scored.scores,
        summary=scored.summary,
        folds=_as_one(plan, [fold_table(evaluation) for evaluation in scored.evaluations]),
        samples=[descriptions.samples(table) for table in plan.tables],
        held_out=[descriptions.held_out(scored.evaluations[number], number) for number in verdicts],
        details=details,
        models=[model for model, _ in models],
        training_rows={position: rows for position, (_, rows) in enumerate(models) if rows},
    )


def _threads(plan: Plan) -> int:
    if max(table.X.size for table in plan.tables) <= THREADED_VALUES:
        return 1
    return LocalWorkers(plan.runs[0].settings.n_jobs).n_jobs


def _ranks(verdicts: list[Verdict]) -> list[Ranks]:
    """Across data sets, among runs that differ in nothing else. A preset may be what names the data."""
    alike: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for verdict in verdicts:
        swept = {key: value for key, value in verdict.swept.items() if key != "experiment"}
        alike[json.dumps(swept)][verdict.data] = verdict.estimates
    return [Ranks(swept=json.loads(key), **ranks) for key, each in alike.items() if (ranks := rank(each))]
