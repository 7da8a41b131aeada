"""Samples that lie far from the rest, along the principal components or away from them."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.phrases import count, joined
from dimred.report.blocks import Block, Picture, Text
from dimred.report.palette import INK, MUTED, Key
from dimred.report.sections.runs import RunView
from dimred.report.tables import Column, Table
from dimred.report.words import quoted
from dimred.store.details import Outliers

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel

LABELLED, LISTED = 6, 50
WITHIN = Key("within the limits", "#9aa3ad")
BEYOND = Key("beyond a limit", INK, "▲")


def outliers(run: RunView) -> Iterator[Block]:
    if not run.details or not (found := run.details.outliers):
        return
    pairs = [
        (values, limit) for values, limit in ((found.t2, found.t2_limit), (found.q, found.q_limit)) if limit
    ]
    if not pairs or not np.isfinite([limit for _, limit in pairs]).all():
        return
    excess = np.max([values / limit for values, limit in pairs], axis=0)
    worst = [int(i) for i in np.argsort(-excess, kind="stable")[:LISTED] if excess[i] > 1]
    groups = _groups(run, found, worst)

    by_chance = found.rows * (1 - found.level ** len(pairs))
    expected = f"about {by_chance:,.0f}" if by_chance >= 1 else "fewer than one"
    text = (
        f"{found.beyond:,} of {count(found.rows, 'sample')} {'lies' if found.beyond == 1 else 'lie'} beyond "
        f"a {found.level:.0%} limit, where a single Gaussian cloud would give {expected}."
    )
    if worst:
        furthest = joined(
            quoted(found.sample[i]) + _in_group(found.sample[i], groups.get(i)) for i in worst[:3]
        )
        text += f" None was removed. Check the furthest for errors of measurement or entry: {furthest}."
    yield Text(text)

    caption = (
        f"From a PCA of {run.fitted_on} after {run.scaling(found.scaler)}, with "
        f"{count(found.components, 'component')}. Hotelling's T² is the squared distance along them, and Q "
        "the squared distance from them."
    )
    if len(excess) < found.rows:
        caption += " The furthest samples and a random part of the rest are drawn."
    labels = {i: found.sample[i] + _in_group(found.sample[i], groups.get(i)) for i in worst[:LABELLED]}
    legend = [WITHIN, BEYOND, Key(f"{found.level:.0%} limit", MUTED, "╌")]
    yield Picture(run.file("outliers"), caption, [partial(_draw, found, excess, labels)], legend, height=3.2)

    if worst:
        classes = run.classes
        columns = [
            Column("Sample", [found.sample[i] for i in worst]),
            Column("Class", [classes[found.y[i]] for i in worst]),
            Column("T²", found.t2[worst], ",.1f"),
            Column("Q", found.q[worst], ".4g"),
            Column("Distance, where the limit is 1", excess[worst], ".2f"),
        ]
        if groups:
            columns.insert(1, Column("Group", list(groups.values())))
        yield Table(run.file("outliers"), "The furthest samples", columns, folded=True)


def _groups(run: RunView, found: Outliers, positions: list[int]) -> dict[int, str]:
    who = run.results.samples_of(run.number)
    if who is None or who.samples.groups is None:
        return {}
    # A test table's rows are numbered afresh, but they come last and are never judged.
    return {i: str(who.samples.groups[np.argmax(who.row_numbers == found.row[i])]) for i in positions}


def _in_group(name: str, group: str | None) -> str:
    return "" if group in (None, name) else f" (group {group})"


def _draw(found: Outliers, excess: np.ndarray, labels: dict[int, str], panel: Panel) -> None:
    ax = panel.axes("Along the components, and away from them", "Hotelling's T²")
    points = np.array([found.t2, found.q])
    panel.score_axis(ax.yaxis, "Residual Q", found.q.max())
    ax.axvline(found.t2_limit, color=MUTED, ls="--", lw=0.9)
    if found.q_limit:
        ax.axhline(found.q_limit, color=MUTED, ls="--", lw=0.9)
    size = 3.5 if len(excess) < 500 else 2.4
    ax.plot(*points[:, excess <= 1], "o", color=WITHIN.colour, ms=size, mew=0, alpha=0.8)
    ax.plot(*points[:, excess > 1], "^", color=BEYOND.colour, ms=size + 1.5, mew=0)
    ax.set_xlim(0, 1.15 * max(found.t2.max(), found.t2_limit))
    ax.set_ylim(0, 1.15 * max(found.q.max(), found.q_limit or 0) or 1)
    panel.name_points(points, labels)
