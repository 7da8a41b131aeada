"""The whole procedure again: on fewer training samples, and on shuffled labels."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.inference.verdict import PermutationTest, Verdict
from dimred.phrases import count, joined
from dimred.report.blocks import Block, Picture, Text, paragraph
from dimred.report.palette import CHANCE, INK, RULE, Key, marker
from dimred.report.sections.runs import RunView
from dimred.report.tables import Column, Table
from dimred.report.words import capital, p_number, p_phrase, percents

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel


def learning_curves(run: RunView) -> Iterator[Block]:
    verdict = run.verdict
    if not verdict or not (curve := verdict.learning_curve):
        return
    yield paragraph(_explain(run, verdict))
    names = [point.reducer for point in curve]
    caption = (
        f"Held-out {run.metric} by training size, with the sizes evenly spaced. Bands are 95% intervals."
    )
    legend = [run.key(name) for name in dict.fromkeys(names)]
    if _near_chance(verdict):
        legend.append(CHANCE)
    yield Picture(run.file("learning_curve"), caption, [partial(_draw_curves, run, verdict)], legend, 3.2)
    columns = [
        Column("Training samples", [point.n_train for point in curve], ",d"),
        run.reducer_column(names),
        Column("Estimate (%)", percents(point.estimate for point in curve), ".1f"),
        Column("95% interval", percents(point.interval for point in curve), ".1f"),
    ]
    yield Table(run.file("learning_curve"), "The learning curves' values", columns, folded=True)


def _explain(run: RunView, verdict: Verdict) -> Iterator[str]:
    yield "The whole procedure was repeated on smaller training sets."
    for crossing in verdict.crossings:
        low, high = crossing.between
        yield f"{crossing.leader.upper()} takes the lead between {low:,} and {high:,} training samples."
    if verdict.crossings:
        yield "A change of lead is not tested, and where the bands overlap it may be chance."
    elif verdict.outcome:
        yield "The curves of PCA and LDA do not cross at these sizes."
    largest = max(point.n_train for point in verdict.learning_curve)
    last = [point for point in verdict.learning_curve if point.n_train == largest]
    if any(abs(point.estimate - verdict.estimates[point.reducer]) >= 0.0005 for point in last):
        yield (
            "The last points differ from the estimates at the top, which are the ones to report. Those use "
            f"whole training sets, of about {run.design.n_train:,} samples; the last points draw "
            f"{largest:,} and choose their settings afresh."
        )


def _near_chance(verdict: Verdict) -> bool:
    """Far below the curves, its line would only flatten them."""
    return min(point.interval[0] for point in verdict.learning_curve) < verdict.chance + 0.15


def _draw_curves(run: RunView, verdict: Verdict, panel: Panel) -> None:
    ax = panel.axes("Learning curves", "Training samples", f"{capital(run.metric)} (%)")
    names = list(dict.fromkeys(point.reducer for point in verdict.learning_curve))
    sizes = sorted({point.n_train for point in verdict.learning_curve})
    for name in names:
        points, key = [point for point in verdict.learning_curve if point.reducer == name], run.key(name)
        x = [sizes.index(point.n_train) for point in points]
        ends = 100 * np.array([point.interval for point in points]).T
        ax.plot(x, [100 * point.estimate for point in points], color=key.colour, marker=marker(key))
        if len(x) == 1:
            ax.vlines(x, *ends, color=key.colour, alpha=0.2, lw=10)
        elif name in run.featured(names):
            ax.fill_between(x, *ends, color=key.colour, alpha=0.14, lw=0)
    if _near_chance(verdict):
        ax.axhline(100 * verdict.chance, color=INK, ls=":", lw=1.2)
    panel.steps([f"{size:,}" for size in sizes])
    ax.grid(axis="y")


def permutation_p_values(run: RunView, tests: dict[str, PermutationTest]) -> str:
    return joined(
        f"{p_phrase(tests[name].p_value)} for {run.called(name)}" for name in run.featured(list(tests))
    )


def permutations(run: RunView) -> Iterator[Block]:
    tests = (
        {name: test for name, test in run.verdict.permutations.items() if test.null} if run.verdict else {}
    )
    if not tests:
        return
    shuffles, shown = max(len(test.null) for test in tests.values()), run.featured(list(tests))
    yield Text(
        f"Could such scores arise if the labels meant nothing? The whole procedure was repeated on "
        f"{count(shuffles, 'shuffle')} of the labels: {permutation_p_values(run, tests)}. "
        f"The smallest p that so many shuffles can give is {1 / (shuffles + 1):.2g}."
    )
    caption, differences = "Scores with shuffled labels, and with the true ones.", []
    if run.design.repeats > 1:
        differences.append("the first repeat only")
    if run.design.inner_folds:
        differences.append("inner folds that ignore the labels")
    if differences:
        caption += f" The test uses {joined(differences)}, so its true score may differ from the estimate."
    panels = [partial(_draw_null, run, name, tests[name]) for name in shown]
    legend = [Key("shuffled labels", RULE, "■")]
    legend += [Key(f"{run.called(name)}, true labels", run.key(name).colour, "—") for name in shown]
    yield Picture(run.file("permutations"), caption, panels, legend, height=2.4)
    columns = [
        run.reducer_column(list(tests)),
        Column("True labels (%)", percents(test.observed for test in tests.values()), ".1f"),
        Column("Shuffled, mean (%)", percents(float(np.mean(test.null)) for test in tests.values()), ".1f"),
        Column("Shuffled, highest (%)", percents(max(test.null) for test in tests.values()), ".1f"),
        Column("p", [test.p_value for test in tests.values()], p_number),
    ]
    yield Table(run.file("permutations"), "The permutation test of each reducer", columns, folded=True)


def _draw_null(run: RunView, name: str, test: PermutationTest, panel: Panel) -> None:
    title = f"{capital(run.called(name))}: {p_phrase(test.p_value)}"
    ax = panel.axes(title, f"{capital(run.metric)} (%)", "Shuffles")
    ax.stairs(*np.histogram(100 * np.array(test.null), np.linspace(0, 100, 51)), fill=True, color=RULE)
    ax.axvline(100 * test.observed, color=run.key(name).colour, lw=2)
    ax.locator_params(axis="y", integer=True)
    ax.set_xlim(0, 101)
