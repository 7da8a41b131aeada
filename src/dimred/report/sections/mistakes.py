"""Which classes are mistaken for which, and which samples."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dimred.phrases import count, joined
from dimred.report.blocks import Block, Picture, Text, paragraph
from dimred.report.sections.runs import RunView
from dimred.report.tables import Column, Table
from dimred.report.words import capital, quoted
from dimred.store.frames import misclassified

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel

NUMBERED, NAMED = 11, 15  # classes up to which the matrix shows its counts, and every name
LISTED = 5000  # samples for each reducer; predictions.csv has them all


def mistakes(run: RunView) -> Iterator[Block]:
    if not run.details or not (matrices := run.details.confusion):
        return
    shown = sorted(run.featured(list(matrices)), key=lambda name: name != run.favourite)
    yield paragraph(_explain(run.called(name), matrices[name], run.classes) for name in shown)
    caption = "Held-out predictions by true and predicted class. Colour is the share of the true class."
    if run.design.repeats > 1:
        caption += f" Each sample is predicted once in each of {run.design.repeats} repeats."
    panels = [partial(_draw, run, name, matrices[name]) for name in shown]
    yield Picture(run.file("confusion"), caption, panels, height=min(4.0, 2.1 + 0.3 * len(run.classes)))
    if run.results.held_out_of(run.number):
        yield from _samples(run, shown[0])
    yield _recall_table(run, matrices)


def _explain(name: str, matrix: np.ndarray, classes: list[str]) -> str:
    wrong = matrix - np.diag(matrix.diagonal())
    tally = f"With {name}, {matrix.trace():,} of {count(matrix.sum(), 'held-out prediction')} are right"
    if not wrong.any():
        return f"{tally}."
    if wrong.max() == 1 and wrong.sum() > 1:
        return f"{tally}, and no two mistakes are alike."
    true, predicted = np.unravel_index(wrong.argmax(), wrong.shape)
    return (
        f"{tally}; the commonest mistake takes {quoted(classes[true])} for {quoted(classes[predicted])} "
        f"({count(wrong.max(), 'time')})."
    )


def _worst_first(wrong: pd.DataFrame, grouped: bool) -> pd.DataFrame:
    """One reducer's samples, which come worst first, with those of a group brought together."""
    if grouped:
        by_group = wrong.groupby("group", sort=False)
        order = np.lexsort((by_group.ngroup(), -by_group["wrong"].transform("sum")))
        wrong = wrong.iloc[order]
    return wrong.head(LISTED)


def _samples(run: RunView, leading: str) -> Iterator[Block]:
    wrong, grouped = misclassified(run.results, run.number), run.table.groups is not None
    parts = {name: _worst_first(part, grouped) for name, part in wrong.groupby("reducer", sort=False)}
    if leading in parts:
        own = wrong[wrong["reducer"] == leading]
        text = f"{capital(run.called(leading))} misclassified {count(len(own), 'sample')}"
        if run.design.repeats > 1:
            always = parts[leading].query("wrong == of")["sample"]
            every_time = int((own["wrong"] == own["of"]).sum())
            text += f" at least once, and {f'{every_time:,}' if every_time else 'none'} in every repeat"
            if 0 < every_time <= 6:
                text += f": {joined(map(quoted, always))}"
        yield Text(f"{text}. A sample that is wrong often and surely is worth checking for a wrong label.")
        title = f"The samples that {run.called(leading)} misclassified most often"
        if len(own) > LISTED:
            title += f", the worst {LISTED:,}"
        yield Table(run.file("misclassified"), title, _sample_columns(run, parts.pop(leading)), most=15)
    if parts:
        others = pd.concat(parts.values())
        columns = [run.reducer_column(others["reducer"].tolist()), *_sample_columns(run, others)]
        title = "The samples that the other reducers misclassified most often"
        yield Table(run.file("misclassified_others"), title, columns, folded=True)


def _sample_columns(run: RunView, wrong: pd.DataFrame) -> list[Column]:
    columns = [Column("Sample", wrong["sample"].tolist())]
    if run.table.groups is not None:
        columns.append(Column("Group", wrong["group"].tolist()))
    columns += [
        Column("True class", wrong["truth"].tolist()),
        Column("Taken for", wrong["predicted"].tolist()),
    ]
    if run.design.repeats > 1:
        columns.append(Column(f"Wrong, of {run.design.repeats} repeats", wrong["wrong"].tolist(), "d"))
    return [*columns, Column("Confidence (%)", 100 * wrong["confidence"].to_numpy(float), ".0f")]


def _recall_table(run: RunView, matrices: dict[str, np.ndarray]) -> Table:
    support = next(iter(matrices.values())).sum(axis=1)
    recall = {name: 100 * each.diagonal() / np.maximum(support, 1) for name, each in matrices.items()}
    order, title = np.flatnonzero(support), "Recall (%) by class"
    if len(order) > NAMED:
        order = order[np.argsort(np.mean(list(recall.values()), axis=0)[order], kind="stable")]
        title += ", hardest first"
    columns = [
        Column("Class", np.array(run.classes, object)[order].tolist()),
        Column("Held-out samples", support[order] // run.design.repeats, ",d"),
        *(Column(name, each[order], ".1f") for name, each in recall.items()),
    ]
    return Table(run.file("recall"), title, columns, folded=True)


def _draw(run: RunView, name: str, matrix: np.ndarray, panel: Panel) -> None:
    classes = run.classes
    ticks = range(0, len(classes), 1 + (len(classes) - 1) // NAMED)
    labels, room = panel.fit([classes[i] for i in ticks], 0.95)
    side = min(panel.height - 1, panel.width - room - 1.3)
    upright = (room + 0.08) * len(labels) > side
    ax = panel.axes(capital(run.called(name)), "Predicted", "True")
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    counts = [[str(n or "") for n in row] for row in matrix] if len(classes) <= NUMBERED else []
    image = panel.matrix(shares, run.key(name).colour, counts)
    if not counts:
        panel.colour_bar(image, "Share")
    ax.set_xticks(ticks, labels, rotation=90 if upright else 0)
    ax.set_yticks(ticks, labels)
