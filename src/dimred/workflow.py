"""Take a study from settings to a finished folder. Serves the command and `compare(out=...)` alike."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from dimred import data
from dimred.analysis.evaluation import evaluate_run
from dimred.analysis.fingerprints import Identity, identify, table_hash
from dimred.analysis.plan import Plan, plan_run
from dimred.analysis.results import Scored, complete, open_checkpoint, score
from dimred.config.stored import config_text
from dimred.engine.grid import check_candidate_count
from dimred.engine.runner import Progress, Runner, open_workers
from dimred.engine.workers import collected_warnings
from dimred.errors import redact
from dimred.settings import Settings
from dimred.store import study_files
from dimred.store.folder import claim
from dimred.store.schema import Results

log = logging.getLogger("dimred")


@dataclass(frozen=True)
class Finished:
    """A study in its folder, and whether any of it was found there."""

    results: Results
    reused: bool  # the folder held this very study, finished
    resumed: bool  # it held some of its folds


def finish(plan: Plan, scored: Scored, identity: Identity) -> Results:
    return replace(complete(plan, scored, identity), config=config_text([run.settings for run in plan.runs]))


def load_plan(runs: list[Settings], command: str) -> Plan:
    """Each table is read once. Different files of one name are told apart by a number."""
    tables = {source: data.load(source) for source in dict.fromkeys(run.source for run in runs)}
    names, seen = {}, Counter[str]()
    for source, table in tables.items():
        if source.data not in names:
            seen[table.name] += 1
            names[source.data] = table.name if seen[table.name] == 1 else f"{table.name} ({seen[table.name]})"
        tables[source] = replace(table, name=names[source.data])
    run_plans, candidate_count = [], 0
    for run in runs:
        run_plan = plan_run(tables[run.source], run)
        run_plans.append(run_plan)
        candidate_count += len(run_plan.grid.candidates) + len(run_plan.grid.skipped)
        check_candidate_count(candidate_count)  # before the remaining runs are planned
    return Plan(run_plans, command)


def run_job(settings: Settings, selects: bool, checkpoints: Path) -> None:
    """One launcher job: evaluate part of a grid, and leave the outcomes where the parent will look."""
    run = plan_run(data.load(settings.source), settings)
    saved = open_checkpoint(checkpoints, run, table_hash(run.table), own_only=True)
    with collected_warnings(), open_workers(settings) as workers:
        evaluate_run(run, Runner(run.work, workers, saved), selects)


def _silent(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


def run_in_folder(
    plan: Plan, folder: Path, progress: Progress = _silent, launch: Callable[[Path], None] | None = None
) -> Finished:
    """Resumes an earlier run of the same study. `launch` may fill the checkpoints first."""
    identity, wants_report = identify(plan), plan.runs[0].settings.report
    with claim(folder, identity.study) as held:
        held.check_code(identity.code)
        if held.finished:
            results = study_files.read(folder)
            if wants_report and (held.interrupted or not (folder / "report.html").exists()):
                _write_report(results, folder, progress)
            return Finished(results, reused=True, resumed=False)

        with _logging_to(folder / "study.log"):
            log.info("%s: %s", "Resuming" if held.interrupted else "Starting", plan.command)
            if launch:
                launch(held.checkpoints)
            checkpoints = [
                open_checkpoint(held.checkpoints, run, identity.tables[plan.table_number(run)])
                for run in plan.runs
            ]
            scored = score(plan, checkpoints, progress)
            progress("Fitting on all rows", 0, 0)
            results = finish(plan, scored, identity)
            _log_results(results)
            store(results, folder, wants_report, progress)
    return Finished(results, reused=False, resumed=held.interrupted)


def store(results: Results, folder: Path, with_report: bool, progress: Progress = _silent) -> None:
    """Into a folder that is already claimed."""
    study_files.write(results, folder)
    if with_report:
        _write_report(results, folder, progress)


def _write_report(results: Results, folder: Path, progress: Progress) -> None:
    from dimred.report import write_report  # matplotlib is slow to import

    progress("Drawing the report", 0, 0)
    write_report(results, folder)


class _WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    handler, level = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace"), log.level
    handler.setFormatter(_WithoutSecrets("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        log.setLevel(level)
        log.removeHandler(handler)
        handler.close()


def _log_results(results: Results) -> None:
    findings = results.findings
    for table in findings.data:
        for column, reason in table.excluded.items():
            log.info("Left out %s: %s", column, reason)
    for note in results.notes:
        log.info("%s", note)
    grid = results.summary.to_string(index=False, float_format="{:.4f}".format, na_rep="")
    log.info("Candidates:\n%s", grid)
    for verdict in findings.verdict:
        log.info("%s: %s", verdict.data, verdict.sentence)
