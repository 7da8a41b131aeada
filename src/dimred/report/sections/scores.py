"""The score plot: every sample on the axes of each reducer's recommended pipeline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.errors import InputError, unknown
from dimred.phrases import count, joined
from dimred.report.blocks import Block, Painter, Picture, paragraph
from dimred.report.explorer import Colouring, Explorer, View
from dimred.report.palette import DISTINCT_LOOKS, INK, MUTED, Key, marker, marker_size
from dimred.report.sections.points import explorer_of, for_browser
from dimred.report.sections.runs import CHAPTERS, RunView
from dimred.report.tables import Column, Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from dimred.report.render.panel import Panel

DRAWN = 5000  # samples in a panel of the report
BROWSER_NUMBERS = 300_000  # about as many scores as a page can carry
BROWSER_AXES = 10
NAMED_LANES = 15
FILLED_ELLIPSES = 12  # more would hide the points
ELLIPSE_RADIUS = 5.991**0.5  # standard deviations that hold 95% of a normal distribution in two dimensions


def scores(run: RunView) -> Iterator[Block]:
    if not run.score_plots:
        return
    yield paragraph(_explain(run))
    everyone = explorer_of(run)
    chapters = min(CHAPTERS, len(run.results.details))
    per_sample = sum(2 * min(len(view.axes), BROWSER_AXES) for view in everyone.views) + len(
        everyone.colourings
    )
    most = min(DRAWN, max(500, BROWSER_NUMBERS // (chapters * per_sample)))
    drawn = everyone if everyone.studied <= most else explorer_of(run, most)
    picture = _picture(run, drawn, drawn.views, drawn.colourings[0], (0, 1))
    yield replace(picture, explorer=for_browser(drawn, BROWSER_AXES))
    yield _table(run, everyone)


def score_picture(
    run: RunView, reducer: str | None, colour: str | None, axes: Sequence[int] | None
) -> Picture:
    """As a Python user asks for it."""
    explorer = explorer_of(run)
    views = {view.reducer: view for view in explorer.views}
    if reducer is not None and reducer not in views:
        raise unknown("reducer", reducer, views)
    shown = explorer.views if reducer is None else [views[reducer]]
    colourings = {each.name: each for each in explorer.colourings}
    if run.table.target:
        colourings.setdefault(run.table.target, explorer.colourings[0])
    if colour is not None and colour not in colourings:
        raise unknown("sample column", colour, colourings)
    colouring = explorer.colourings[0] if colour is None else colourings[colour]
    if axes is None:
        return _picture(run, explorer, shown, colouring, (0, 1))
    available = max(len(view.axes) for view in shown)
    is_pair = np.shape(axes) == (2,) and all(axis in range(1, available + 1) for axis in axes)
    if not is_pair:
        raise InputError(f"axes takes two numbers from 1 to {available}, such as axes=(1, 2); got {axes!r}.")
    shown = [view for view in shown if len(view.axes) >= max(axes)]
    return _picture(run, explorer, shown, colouring, [int(axis) - 1 for axis in axes])


def _explain(run: RunView) -> Iterator[str]:
    by_scaling = defaultdict(list)
    for plot in run.score_plots:
        by_scaling[run.scaling(plot.setting.scaler)].append(run.called(plot.setting.reducer))
    pipelines = "; ".join(f"{joined(names)} with {scaling}" for scaling, names in by_scaling.items())
    yield f"These plots, and the loadings, are of each reducer's best pipeline: {pipelines}."
    if supervised := [run.called(plot.setting.reducer) for plot in run.score_plots if plot.supervised]:
        yield (
            f"The axes of {joined(supervised)} were free to use the labels, so the fitted samples look "
            "better separated than new ones would. Judge by the held-out view, in which each sample is "
            "placed by a fit that never saw it."
        )


@dataclass(frozen=True)
class _Scene:
    """What the panels of one reducer share."""

    explorer: Explorer
    colouring: Colouring
    labels: list[str]  # of one axis, or two
    limits: list[tuple[float, float]]


def _picture(
    run: RunView, explorer: Explorer, views: list[View], colouring: Colouring, axes: Sequence[int]
) -> Picture:
    panels: list[Painter] = []
    for view in sorted(
        views, key=lambda view: view.held_out is None
    ):  # pairs first, so that each fills a row
        used = [axis for axis in axes if axis < len(view.axes)]
        parts = {f"{view.title}, fitted on {explorer.fitted_on}": view.scores[used]}
        if view.held_out is not None:
            parts[f"{view.title}, held out"] = view.held_out[used]
        limits = _limits(explorer, list(parts.values()))
        scene = _Scene(explorer, colouring, [view.axes[axis] for axis in used], limits)
        panels += [partial(_draw, scene, title, points) for title, points in parts.items()]
    legend = colouring.keys if len(colouring.keys) <= DISTINCT_LOOKS else []
    title = "" if colouring is explorer.colourings[0] else colouring.name
    return Picture(run.file("scores"), " ".join(_caption(run, explorer)), panels, legend, 3.9, title)


def _with_ellipse(explorer: Explorer, points: np.ndarray) -> Iterator[tuple[Key, np.ndarray]]:
    """The classes that get an ellipse, and their points."""
    classes = explorer.colourings[0]
    if len(points) < 2 or len(classes.keys) > DISTINCT_LOOKS:
        return
    usable = np.isfinite(points).all(axis=0) & (np.arange(points.shape[1]) < explorer.studied)
    for code, key in enumerate(classes.keys):
        members = points[:, usable & (classes.values == code)]
        if members.shape[1] > 2:
            yield key, members


def _limits(explorer: Explorer, parts: list[np.ndarray]) -> list[tuple[float, float]]:
    """Around all points and their ellipses, except where the ellipse of a tiny class would dwarf the rest."""
    low, high = np.nanmin(np.hstack(parts), axis=1), np.nanmax(np.hstack(parts), axis=1)
    span = np.where(high > low, high - low, 1)
    ends = [low, high]
    for points in parts:
        for _, members in _with_ellipse(explorer, points):
            centre, reach = members.mean(axis=1), ELLIPSE_RADIUS * members.std(axis=1, ddof=1)
            ends += [centre - reach, centre + reach]
    kept = np.clip(ends, low - 0.4 * span, high + 0.4 * span)
    return list(zip(kept.min(axis=0) - 0.04 * span, kept.max(axis=0) + 0.04 * span, strict=True))


def _caption(run: RunView, explorer: Explorer) -> Iterator[str]:
    yield "Score plots."
    if len(run.classes) <= DISTINCT_LOOKS and any(len(view.axes) > 1 for view in explorer.views):
        yield "An ellipse holds 95% of a normal distribution fitted to its class."
    if any(plot.ratios is not None for plot in run.score_plots):
        for_lda = " (for LDA, of the separation)" if "lda" in map(run.family, run.reducers) else ""
        yield f"Percentages are shares of the variance{for_lda}."
    if len(explorer.names) > explorer.studied:
        yield "Crosses are excluded samples, which played no part in any fit."
    if explorer.studied < run.design.n_train:
        yield f"A random {explorer.studied:,} samples are drawn."


def _draw(scene: _Scene, title: str, points: np.ndarray, panel: Panel) -> None:
    explorer, classes = scene.explorer, scene.explorer.colourings[0]
    placed = np.isfinite(points).all(axis=0)
    studied = np.arange(len(placed)) < explorer.studied
    if len(points) == 1:
        ax = _lanes(title, classes, panel)
        spread = 0.6 * (np.arange(len(placed)) * 0.618034 % 1 - 0.5)  # even, and the same in every panel
        points = np.vstack([points, classes.values + spread])
    else:
        ax = panel.axes(title)
        ax.set_ylim(scene.limits[1])
        for key, members in _with_ellipse(explorer, points):
            if scene.colouring is classes:
                panel.ellipse(members, ELLIPSE_RADIUS, key.colour, faint=len(classes.keys) > FILLED_ELLIPSES)
            else:
                panel.ellipse(members, ELLIPSE_RADIUS, MUTED, faint=True)
    ax.set_xlim(scene.limits[0])
    for axis, label, limits in zip((ax.xaxis, ax.yaxis), scene.labels, scene.limits, strict=False):
        panel.score_axis(axis, label, max(map(abs, limits)))
    _dots(points[:, placed], scene.colouring, placed, studied[placed], panel)


def _lanes(title: str, classes: Colouring, panel: Panel) -> Axes:
    """Without a second axis, each class gets a lane."""
    if len(classes.keys) <= NAMED_LANES:
        return panel.rows(title, [key.label for key in classes.keys], "", room=1.1)
    ax = panel.axes(title, y="Classes")
    ax.set_yticks([])
    return ax


def _dots(
    points: np.ndarray, colouring: Colouring, placed: np.ndarray, studied: np.ndarray, panel: Panel
) -> None:
    values, size = colouring.values[placed], marker_size(points.shape[1])
    if not colouring.keys:
        panel.by_number(points, values, colouring.name, size)
        panel.ax.plot(*points[:, ~studied], "+", color=INK, ms=size + 2, mew=0.8)
        return
    by_look = defaultdict(list)  # one artist for each look, however many categories share it
    for i, code in enumerate(values.tolist()):
        key = colouring.keys[code]
        by_look[key.colour, marker(key) if studied[i] else "P"].append(i)
    for (colour, shape), members in by_look.items():
        panel.ax.plot(*points[:, members], shape, color=colour, ms=size, mew=0, alpha=0.85)


def _table(run: RunView, explorer: Explorer) -> Table:
    by_class = explorer.colourings[0]
    columns = [
        Column("Sample", explorer.names),
        Column("Class", [by_class.keys[code].label for code in by_class.values]),
    ]
    if explorer.groups:
        excluded = [None] * (len(explorer.names) - explorer.studied)
        columns.append(Column("Group", [*explorer.groups, *excluded]))
    headers = run.axis_headers({plot.setting.reducer: plot.axes for plot in run.score_plots})
    for view in explorer.views:
        for i, header in enumerate(headers[view.reducer]):
            columns.append(Column(header, view.scores[i], "z.4g", file_only=i >= 3))
            if view.held_out is not None:
                columns.append(Column(f"{header}, held out", view.held_out[i], "z.4g", file_only=True))
    which = "a random " if explorer.studied < run.design.n_train else ""
    title = f"The scores of {which}{count(len(explorer.names), 'sample')}"
    return Table(run.file("scores"), title, columns, most=20, folded=True)
