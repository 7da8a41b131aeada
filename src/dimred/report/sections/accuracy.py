"""The grid: each pipeline's score against its number of components."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from dimred.phrases import joined
from dimred.report.blocks import Block, Picture, Text
from dimred.report.palette import marker
from dimred.report.sections.grid import compact_table, scaling
from dimred.report.sections.runs import RunView, classifier_name
from dimred.report.words import capital

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel

PANELS = 8  # beyond these, each scaler gets one panel
BANDS = 4  # among more reducers, only the featured ones have one
SPREADS = {"kfold": "one standard deviation over folds", "loo": "one standard error"}


def accuracy(run: RunView) -> Iterator[Block]:
    if run.candidates.empty:
        return
    if len(run.candidates) > len(run.reducers):
        yield Text(
            "Every candidate was scored on the same held-out samples. Read these scores for their trends: "
            "the highest of many is partly luck, and is not an estimate."
        )
    yield _picture(run)
    yield compact_table(run)
    yield from scaling(run)


def _caption(run: RunView, best_classifier: bool) -> Iterator[str]:
    if not run.counts:
        yield f"Mean {run.grid_metric}. No reducer here takes a number of components."
        return
    yield f"Mean {run.grid_metric} by number of components."
    if best_classifier:
        yield "Each point has the best classifier."
    if run.tuned:
        yield "Each point has the best of the tuned values."
    if len(set(np.diff(run.counts))) > 1:
        yield "The counts are drawn evenly spaced."
    if min(run.counts) < 1:
        yield "A count below 1 is a share of the variance."
    if spread := SPREADS.get(run.design.kind):
        whose = f" of {joined(map(run.called, _banded(run)))}" if len(run.reducers) > BANDS else ""
        yield f"The bands{whose} are {spread}."


def _banded(run: RunView) -> list[str]:
    return run.reducers if len(run.reducers) <= BANDS else run.featured(run.reducers)


def _picture(run: RunView) -> Picture:
    points = run.best_tuned
    spread = points["spread"].fillna(0).where(points["reducer"].isin(_banded(run)), 0)
    if run.design.kind == "loo":
        spread /= run.design.folds**0.5
    points = points.assign(
        low=(points["score"] - spread).clip(0), high=(points["score"] + spread).clip(0, 100)
    )
    crowded = points.groupby(["scaler", "classifier"]).ngroups > PANELS
    if crowded:
        best = points.groupby(["scaler", "reducer", "n_components"], sort=False)["score"].idxmax()
        points = points.loc[best].assign(classifier="best classifier")
    low, high = points["low"].min(), points["high"].max()
    pad = max(1, 0.04 * (high - low))
    limits = low - pad, high + pad
    panels = [
        partial(_draw, run, f"{capital(run.scaling(scaler))}, {classifier_name(classifier)}", part, limits)
        for (scaler, classifier), part in points.groupby(["scaler", "classifier"], sort=False)
    ]
    legend = [run.key(name) if run.takes_count(name) else run.key(name, "╌") for name in run.reducers]
    caption = " ".join(_caption(run, crowded))
    return Picture(run.file("accuracy"), caption, panels, legend, 2.5 if len(panels) > 2 else 3)


def _draw(run: RunView, title: str, points: pd.DataFrame, limits: tuple[float, float], panel: Panel) -> None:
    ax = panel.axes(title, "Components" if run.counts else "", f"{capital(run.grid_metric)} (%)")
    featured = run.featured(run.reducers)
    for name, part in points.groupby("reducer", sort=False):
        counts, y, low, high = part.sort_values("n_components")[
            ["n_components", "score", "low", "high"]
        ].T.values
        key = run.key(name)
        if not run.takes_count(name):
            ax.axhline(y[0], color=key.colour, ls="--", lw=1.1)
            ax.axhspan(low[0], high[0], color=key.colour, alpha=0.08, lw=0)
            continue
        x = np.array([run.counts.index(count) for count in counts], float)
        # Whole counts make a curve. Shares, and a count that is alone, are single points.
        on_curve = counts >= 1 if (counts >= 1).sum() > 1 else np.zeros(len(counts), bool)
        style: dict[str, Any] = {
            "color": key.colour,
            "marker": marker(key),
            "zorder": 4 if name in featured else 3,
        }
        if on_curve.any():
            ax.plot(x[on_curve], y[on_curve], **style, ms=4, markevery=1 + len(run.counts) // 26)
            ax.fill_between(x[on_curve], low[on_curve], high[on_curve], color=key.colour, alpha=0.14, lw=0)
        if not on_curve.all():  # side by side, so that equal scores do not hide each other
            x = x + 0.4 * ((run.reducers.index(name) + 0.5) / len(run.reducers) - 0.5)
            ax.vlines(x[~on_curve], low[~on_curve], high[~on_curve], color=key.colour, lw=1)
            ax.plot(x[~on_curve], y[~on_curve], **style, ls="", ms=6)
    panel.steps([f"{count:g}" for count in run.counts])
    ax.set_ylim(limits)
    ax.grid(axis="y")
