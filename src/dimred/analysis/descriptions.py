"""A plan's tables and runs, as the records that a study stores."""

import json

import numpy as np

from dimred.analysis.evaluation import Evaluation
from dimred.data import Table
from dimred.engine.schemes import shares_inner_folds
from dimred.engine.splits import SELECTION_ROWS
from dimred.methods.plain import plain
from dimred.methods.preprocessing.chains import describe
from dimred.store.details import HeldOut, Predictions, TableSamples
from dimred.store.schema import Design, Run, TableSummary


def table(studied: Table, values_hash: str) -> TableSummary:
    y = studied.y[: len(studied.y) - studied.n_test]
    counts = np.bincount(y, minlength=len(studied.classes)).tolist()
    return TableSummary(
        name=studied.name,
        rows=len(y),
        test_rows=studied.n_test,
        target=studied.target,
        classes=dict(zip(map(str, studied.classes.tolist()), counts, strict=True)),
        groups=None if studied.groups is None else len(np.unique(studied.groups)),
        missing=studied.missing,
        excluded=studied.excluded,
        notes=list(studied.notes),
        hash=values_hash,
        named=studied.named,
        features=list(studied.features),
        columns=list(studied.columns),
        recipe=studied.recipe,
        group_column=studied.group_column,
        batch_column=studied.batch_column,
        set_aside=0 if studied.set_aside is None else len(studied.set_aside.X),
    )


def samples(studied: Table) -> TableSamples:
    set_aside = studied.set_aside
    return TableSamples(
        samples=studied.samples,
        classes=studied.classes,
        y=studied.y,
        row_numbers=studied.row_numbers,
        groups=studied.groups,
        set_aside=set_aside.samples if set_aside else None,
        set_aside_labels=set_aside.labels if set_aside else None,
    )


def run(evaluation: Evaluation, table_number: int, candidate_count: int, notes: list[str]) -> Run:
    plan, grid = evaluation.plan, evaluation.plan.grid
    settings = plan.settings.as_tree()
    used = {classifier.name for classifier in grid.classifiers}
    settings["classifier"] = {name: spec for name, spec in settings["classifier"].items() if name in used}
    # Of a step's tuned variants, the one described is the one that a recommended pipeline uses.
    chains = [*grid.chains, *(grid.candidates[i].chain for i in evaluation.recommended.values())]
    words = {f"scaler.{step.name}": describe(step.estimator) for chain in chains for step in chain.steps}
    words |= {f"reducer.{name}": reducer.traits.title for name, reducer in grid.by_name.items()}
    return Run(
        data=plan.table.name,
        table=table_number,
        swept=plain(plan.settings.swept),
        design=_design(evaluation),
        notes=list(dict.fromkeys(notes)),
        settings=json.loads(json.dumps(plain(settings))),  # exactly as it will be read back
        descriptions=words,
        candidate_count=candidate_count,
    )


def _design(evaluation: Evaluation) -> Design:
    plan, folds = evaluation.plan, evaluation.plan.folds
    first, selects = folds.first[0], plan.selects and plan.settings.verdict
    shared, inner_folds = selects and shares_inner_folds(folds), 0
    if selects:
        inner_folds = folds.folds - 1 if shared else len(folds.inner(first.key, first.train))
    return Design(
        kind=folds.kind,
        folds=folds.folds,
        repeats=folds.repeats,
        n_train=len(first.train),
        n_test=len(first.test),
        inner_folds=inner_folds,
        selection_rows=SELECTION_ROWS if selects and len(first.train) > SELECTION_ROWS else None,
        counts={name: plan.grid.counts[reducer] for name, reducer in plan.grid.by_name.items()},
        shared_inner_folds=shared,
    )


def held_out(evaluation: Evaluation, number: int) -> HeldOut:
    reducers = {
        pool.reducer: Predictions(
            each.predicted,
            each.scores,
            [evaluation.setting(*choice) for choice in each.choices],
            each.has_probabilities,
        )
        for pool, each in evaluation.main.predictions.items()
        if pool.n_components is None and each.scores is not None
    }
    return HeldOut(number, evaluation.plan.folds.held_out, evaluation.main.folds, reducers)
