"""What each axis explains, and how much it has to do with the classes."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.phrases import count
from dimred.report.blocks import Block, Picture, paragraph
from dimred.report.palette import INK, MUTED, Key
from dimred.report.sections.runs import RunView
from dimred.report.words import capital
from dimred.store.schema import Geometry

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from dimred.report.render.panel import Panel

AXES = 20  # in a panel


def variance(run: RunView, fits: list[Geometry]) -> Iterator[Block]:
    sentences = [sentence for fit in fits if fit.family == "pca" for sentence in _explain_pca(fit)]
    sentences += [
        f"{capital(run.called(fit.reducer))} looks for separation directly: on LD1, {fit.separation[0]:.0%} "
        "of the variance of the samples that it was fitted on lies between classes."
        for fit in fits
        if fit.family == "lda"
    ]
    if sentences:
        yield paragraph(sentences)
    if explained := [fit for fit in fits if fit.explained_ratio]:
        caption = "Explained variance of each axis, and its running total."
        if any(fit.family == "lda" for fit in explained):
            caption += " For LDA it is the share of the separation, between-class over within-class scatter."
        panels = [partial(_draw_variance, run, fit) for fit in explained]
        legend = [Key("each axis", MUTED, "■"), Key("cumulative", INK, "—")]
        yield Picture(run.file("variance"), caption, panels, legend, height=2.5)
    caption = "Class separation: the share of each axis's own variance that lies between the classes."
    panels = [partial(_draw_separation, run, fit) for fit in fits]
    yield Picture(run.file("separation"), caption, panels, height=2.4)


def _explain_pca(fit: Geometry) -> Iterator[str]:
    if not fit.explained_ratio or fit.axes < 2:
        return
    ratios, separation = np.array(fit.explained_ratio), np.array(fit.separation)
    between, best = ratios * separation, int(separation.argmax())
    if between.sum() > 0 and len(ratios) > 2:
        yield (
            f"PCA orders its axes by variance and never sees the classes. Here the first two hold "
            f"{ratios[:2].sum():.0%} of the variance and {between[:2].sum() / between.sum():.0%} of the "
            "variance between classes."
        )
    if ratios.sum() >= 0.95:
        needed = int((ratios.cumsum() < 0.95).sum()) + 1
        yield f"It takes {count(needed, 'component')} to hold 95% of the variance."
    share = f"{separation[best]:.0%} of its own variance lies between them"
    if best == 0:
        yield f"PC1 separates the classes best: {share}."
    else:
        yield (
            f"PC{best + 1} separates the classes best, although it holds only {ratios[best]:.1%} of the "
            f"variance: {share}, against {separation[0]:.0%} for PC1."
        )


def _bars(run: RunView, fit: Geometry, shares: list[float], label: str, panel: Panel) -> Axes:
    shown = min(len(shares), AXES)
    x = f"Axis (first {shown} of {fit.axes:,})" if shown < fit.axes else "Axis"
    ax = panel.axes(f"{capital(run.called(fit.reducer))}, {run.scaling(fit.scaler)}", x, label)
    panel.bars(np.arange(1, shown + 1), 100 * np.array(shares[:shown]), run.key(fit.reducer).colour)
    spare = max(0, 5 - shown) / 2  # so that one or two bars do not fill the panel
    ax.set_xticks(range(1, shown + 1, 1 + shown // 8))
    ax.set(xlim=(0.4 - spare, shown + 0.6 + spare), ylim=(0, 103), yticks=[0, 50, 100])
    ax.grid(axis="y")
    return ax


def _draw_variance(run: RunView, fit: Geometry, panel: Panel) -> None:
    ratios = (fit.explained_ratio or [])[:AXES]
    label = "Share of separation (%)" if fit.family == "lda" else "Share of variance (%)"
    ax = _bars(run, fit, ratios, label, panel)
    ax.stairs(100 * np.cumsum(ratios), np.arange(len(ratios) + 1) + 0.5, baseline=None, color=INK, lw=1.3)


def _draw_separation(run: RunView, fit: Geometry, panel: Panel) -> None:
    _bars(run, fit, fit.separation, "Between classes (%)", panel)
