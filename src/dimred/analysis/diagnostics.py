"""Gather what a run's figures draw."""

import logging
from collections.abc import Callable
from typing import Any

import numpy as np

from dimred.analysis.evaluation import Evaluation, contestants, final_splits
from dimred.analysis.fits import Fitter, fit_recommended
from dimred.analysis.importance import importance
from dimred.analysis.nested import Pool
from dimred.analysis.outliers import outliers
from dimred.analysis.projections import plane, score_plot
from dimred.analysis.walkthrough import walkthrough
from dimred.store.details import Details, Plane

log = logging.getLogger(__name__)


def _attempt[T](make: Callable[..., T], *arguments: Any) -> T | None:
    try:
        return make(*arguments)
    except Exception:  # a picture must not cost the study its results
        log.debug("No %s could be made.", make.__name__, exc_info=True)
        return None


def diagnostics(evaluation: Evaluation, fitter: Fitter, number: int, favourite: str) -> Details:
    run, recommended = evaluation.plan, evaluation.recommended
    reducing = [name for name in recommended if run.grid.by_name[name].estimator is not None]
    shown = list(dict.fromkeys([*contestants(run.grid, reducing).values(), *reducing]))[:2]
    if favourite in reducing and favourite not in shown:
        shown.append(favourite)

    score_plots, importances = [], []
    for name in reducing:
        if fit := _attempt(fit_recommended, fitter, run.grid.candidates[recommended[name]]):
            score_plots.append(_attempt(score_plot, fitter, fit, evaluation.setting(recommended[name])))
            importances.append(_attempt(importance, run, fit))
        del fit  # its refits hold copies of the rows
    return Details(
        data=run.table.name,
        run=number,
        planes=[each for name in shown if (each := _attempt(_plane, evaluation, name))],
        importance=[each for each in importances if each],
        confusion=_confusion(evaluation),
        outliers=_attempt(outliers, fitter, run.grid.candidates[recommended[favourite]]),
        walkthrough=_attempt(walkthrough, run, shown) if run.settings.walkthrough else None,
        score_plots=[each for each in score_plots if each],
    )


def _plane(evaluation: Evaluation, reducer: str) -> Plane:
    """The setting must not have been chosen on the plane's held-out rows; failing that, it is fixed."""
    run, sound = evaluation.plan, evaluation.sound(reducer)
    predictions = evaluation.main.predictions.get(Pool(reducer))
    if predictions and run.folds.kind != "loo":
        position = predictions.choices[0].candidate
    else:
        position = next((i for i in sound if run.grid.candidates[i].chain.steps), sound[0])
    split = final_splits(run)[0] if run.folds.kind == "loo" else run.folds.first[0]
    widest = int(evaluation.main.outcomes[0].widths[0, sound].max())
    return plane(run, run.grid.candidates[position], widest, split)


def _confusion(evaluation: Evaluation) -> dict[str, np.ndarray]:
    table = evaluation.plan.table
    y, classes = table.y[evaluation.plan.folds.held_out].astype(int), len(table.classes)
    return {
        pool.reducer: np.bincount((y * classes + each.predicted).ravel(), minlength=classes**2).reshape(
            classes, -1
        )
        for pool, each in evaluation.main.predictions.items()
        if pool.n_components is None
    }
