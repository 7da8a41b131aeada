"""Are the axes orthonormal? The Gram matrices, the angles, and the checks behind them."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.report.blocks import Block, Picture, paragraph, section
from dimred.report.sections.runs import RunView
from dimred.report.sections.variance import variance
from dimred.report.tables import Column, Table
from dimred.report.words import capital, departure
from dimred.store.schema import Geometry

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel

NUMBERED = 6  # axes up to which a Gram matrix shows its values


def geometry(run: RunView) -> Iterator[Block]:
    if not run.geometry:
        return
    fits = _featured_fits(run)
    yield from section("Angles between the axes", _angles(run, fits))
    yield from section("Variance and class separation", variance(run, fits))


def _angles(run: RunView, fits: list[Geometry]) -> Iterator[Block]:
    yield from (paragraph(_explain(run, fit)) for fit in fits)
    if panels := [partial(_draw_gram, run, fit) for fit in fits if fit.axes > 1]:
        caption = (
            f"The Gram matrix holds the cosine of each pair of unit-length axes, fitted on {run.fitted_on}. "
            "Colour is its size, from 0 to 1, so orthonormal axes leave all but the diagonal blank."
        )
        yield Picture(run.file("gram"), caption, panels, height=3.1)
    yield from _tables(run)


def _featured_fits(run: RunView) -> list[Geometry]:
    """Each under the scaler of its recommended pipeline, as in the score plot."""
    settings = [model.setting for model in run.results.models if model.run == run.number]
    scalers = {setting.reducer: setting.scaler for setting in settings}
    fits = []
    for name in run.featured([fit.reducer for fit in run.geometry]):
        own = [fit for fit in run.geometry if fit.reducer == name]
        fits.append(next((fit for fit in own if fit.scaler == scalers.get(name)), own[0]))
    return fits


def _explain(run: RunView, fit: Geometry) -> Iterator[str]:
    name = run.called(fit.reducer)
    subject = f"With {run.scaling(fit.scaler)}, the {fit.axes:,} axes of {name}"
    if fit.axes == 1:
        yield f"There is only one axis for {name}, so it has no angle to measure."
    elif fit.orthonormal:
        error = departure(fit.orthonormality_error)
        yield f"{subject} are orthonormal: their Gram matrix departs from the identity by {error}."
    elif fit.within_error is not None:
        yield (
            f"{subject} are not orthonormal, as expected: the closest two are {fit.smallest_angle_deg:.1f}° "
            "apart. LDA instead makes its axes uncorrelated within the classes, which holds here to "
            f"{departure(fit.within_error)}."
        )
    else:
        yield f"{subject} are not orthonormal: the closest two are {fit.smallest_angle_deg:.1f}° apart."
    if fit.shrinkage:
        yield f"On these samples, {name} used a shrinkage of {fit.shrinkage:.2g}."
    if fit.singular:
        remedy = "which the shrinkage mends" if fit.shrinkage else "so it took the pseudo-inverse"
        yield f"Its within-class scatter is singular, {remedy}."


def _draw_gram(run: RunView, fit: Geometry, panel: Panel) -> None:
    gram, name = np.array(fit.gram), fit.reducer
    note = f"Smallest angle {fit.smallest_angle_deg:.1f}°"
    if len(gram) < fit.axes:
        note += f"; first {len(gram)} of {fit.axes:,} axes"
    ax = panel.axes(f"{capital(run.called(name))}, {run.scaling(fit.scaler)}", note)
    form = "z.3f" if len(gram) < 4 else "z.2f"
    cosines = [[format(cosine, form) for cosine in row] for row in gram] if len(gram) <= NUMBERED else []
    panel.matrix(np.abs(gram), run.key(name).colour, cosines)
    ticks = range(0, len(gram), 1 + (len(gram) - 1) // 4)
    ax.set_xticks(ticks, [run.axis(name, i) for i in ticks])
    ax.set_yticks(ticks, [run.axis(name, i) for i in ticks])


def _orthonormal(fit: Geometry) -> str | None:
    if fit.orthonormal is None:
        return None
    if fit.orthonormal:
        return "yes"
    return "no, as expected" if fit.family == "lda" else "no"


def _with_values(*columns: Column) -> list[Column]:
    return [column for column in columns if any(value is not None for value in column.values)]


def _tables(run: RunView) -> Iterator[Table]:
    fits = run.geometry
    whose = [
        run.reducer_column([fit.reducer for fit in fits]),
        Column("Scaler", [fit.scaler for fit in fits]),
    ]
    angles = _with_values(
        Column("Axes", [fit.axes for fit in fits], ",d"),
        Column("Orthonormal", [_orthonormal(fit) for fit in fits]),
        Column("Departure", [fit.orthonormality_error for fit in fits], departure),
        Column("Smallest angle (°)", [fit.smallest_angle_deg for fit in fits], ".1f"),
        Column("Shrinkage", [fit.shrinkage for fit in fits], ".2g"),
        Column("Singular scatter", [{True: "yes", False: "no", None: None}[fit.singular] for fit in fits]),
    )
    title = "Each fit's axes, with the largest departure of their Gram matrix from the identity"
    yield Table(run.file("geometry"), title, whose + angles, folded=len(fits) > 6)
    checks = _with_values(
        Column("Largest correlation of scores", [fit.score_correlation for fit in fits], departure),
        Column("Distance from scikit-learn's PCA", [fit.sklearn_difference for fit in fits], departure),
        Column("Departure within classes", [fit.within_error for fit in fits], departure),
    )
    if checks:
        yield Table(run.file("checks"), "Numerical checks, all ideally 0", whose + checks, folded=True)
