"""Several runs at a glance. Their numbers are set side by side and never averaged."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.inference.verdict import Difference, Verdict
from dimred.phrases import count, joined
from dimred.report.blocks import Answer, Block, Painter, Picture, Text
from dimred.report.palette import INK, MUTED, WASH, marker
from dimred.report.sections.answer import (
    MARGIN,
    difference_columns,
    difference_of,
    draw_differences,
)
from dimred.report.sections.runs import RunView
from dimred.report.tables import Column, Table
from dimred.report.words import capital, p_phrase, percents

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel

NAMED = 16  # runs up to which each has a row of its own in the figure, and the table is open
OUTCOMES = {
    "pca": "PCA is better",
    "lda": "LDA is better",
    "equivalent": "equivalent",
    "undecided": "undecided",
}
_CLAUSES = {
    "lda": "LDA beats PCA in",
    "pca": "PCA beats LDA in",
    "equivalent": "the two are equivalent in",
    "undecided": "the data cannot tell the two apart in",
}


def _headline(outcomes: Counter[str], runs: int, noun: str) -> str:
    """What most runs found: a few wins among many runs may be chance."""

    def among(part: int) -> str:
        return f"all {count(runs, noun)}" if part == runs else f"{part:,} of {count(runs, noun)}"

    ties = outcomes["equivalent"] + outcomes["undecided"]
    winners = [side for side in ("lda", "pca") if outcomes[side]]
    if 2 * ties > outcomes.total():
        finding = "No clear winner" if outcomes["undecided"] else "PCA and LDA are equivalent"
        return f"{finding} in {among(ties)}"
    if len(winners) == 1:
        return f"{OUTCOMES[winners[0]]} in {among(outcomes[winners[0]])}"
    return f"LDA is better in {outcomes['lda']:,} and PCA is better in {among(outcomes['pca'])}"


def _choice(verdict: Verdict | None) -> str | None:
    return verdict.choice.upper() if verdict and verdict.choice and verdict.beats_chance() else None


def sweep_answer(runs: list[RunView]) -> Answer:
    noun = "run" if runs[0].swept else "data set"
    total, verdicts = count(len(runs), noun), [run.verdict for run in runs if run.verdict]
    outcomes = Counter(verdict.outcome for verdict in verdicts if verdict.outcome)
    if not outcomes:
        reason = "There is no decision: that needs verdict=true and both a PCA and an LDA that ran."
        return Answer(f"{total}, side by side", reason)
    tally = joined(f"{words} {outcomes[key]:,}" for key, words in _CLAUSES.items() if outcomes[key])
    explanation = f"{capital(tally)} of the {total}."
    if choices := Counter(filter(None, map(_choice, verdicts))):
        risk = max(verdict.at_risk or 0 for verdict in verdicts if _choice(verdict))
        chosen = joined(f"{side} in {times:,}" for side, times in choices.most_common())
        explanation += f" The choice is {chosen}, and the largest risk is {100 * risk:.1f} points."
    cautions = [f"{run.title}: {caution}" for run in runs if run.verdict for caution in run.verdict.cautions]
    if at_chance := [run.title for run in runs if run.verdict and not run.verdict.beats_chance()]:
        cautions.insert(0, f"Nothing clearly beats chance in {joined(at_chance, 4)}.")
    if len(cautions) > 4:
        cautions[3:] = [f"{len(cautions) - 3:,} more cautions are in study.json."]
    advice = "Each verdict stands alone, without a correction for their number."
    if len({run.entry.data for run in runs}) < len(runs):
        advice += " Runs on the same samples are not independent evidence, and the best is not an estimate."
    headline = _headline(outcomes, len(runs), noun)
    if list(choices.values()) == [len(runs)]:
        headline = f"{next(iter(choices))} is the choice in all {total}"
    return Answer(headline, explanation, cautions, advice)


def runs_table(runs: list[RunView]) -> Table:
    verdicts = [run.verdict for run in runs]
    columns = [
        Column("Run", [run.number for run in runs], "d"),
        Column("Data", [run.entry.data for run in runs]),
        *(Column(key, [run.entry.swept[key] for run in runs]) for key in runs[0].entry.swept),
    ]
    if len(runs) <= NAMED:
        del columns[0]
    if not any(verdicts):
        columns.append(Column("Candidates that ran", [len(run.candidates) for run in runs], "d"))
        return Table("runs", "The runs", columns, most=1000)
    estimates = [verdict.estimates if verdict else {} for verdict in verdicts]
    for name in dict.fromkeys(name for each in estimates for name in each):
        columns.append(Column(f"{name} (%)", percents(each.get(name) for each in estimates), ".1f"))
    if any(gaps := [difference_of(verdict) for verdict in verdicts]):
        columns += [
            *difference_columns(gaps),
            Column("Verdict", [OUTCOMES.get(each.outcome or "") if each else None for each in verdicts]),
            Column("Use", list(map(_choice, verdicts))),
            Column(
                "Risk", percents(each.at_risk if each and _choice(each) else None for each in verdicts), ".1f"
            ),
        ]
    title = f"Each run's estimates of {joined(dict.fromkeys(run.metric for run in runs))}"
    return Table("runs", title, columns, most=1000, folded=len(runs) > NAMED)


def overview(runs: list[RunView]) -> Iterator[Block]:
    if judged := [run for run in runs if run.verdict]:
        yield _picture(judged)
    yield runs_table(runs)
    yield from _ranks(runs[0])


def _picture(runs: list[RunView]) -> Picture:
    one_table = len({run.entry.data for run in runs}) == 1
    labels = {run.number: run.swept if one_table and run.swept else run.title for run in runs}
    verdicts = [run.verdict for run in runs if run.verdict]
    names = list(dict.fromkeys(name for verdict in verdicts for name in verdict.estimates))
    panels: list[Painter] = [partial(_draw_estimates, runs, list(labels.values()), names)]
    legend, margin = [runs[0].key(name) for name in names], min(verdict.margin for verdict in verdicts)
    if gaps := {verdict.run: gap for verdict in verdicts if (gap := difference_of(verdict))}:
        legend.append(MARGIN)
        if len(runs) > NAMED:
            panels.append(partial(_draw_many_differences, gaps, margin))
        else:
            panels.append(
                partial(draw_differences, [labels[run] for run in gaps], list(gaps.values()), margin)
            )
    caption = "Each run's estimates and paired difference." if gaps else "Each run's estimates."
    if gaps or len(runs) <= NAMED:
        caption += " Lines are 95% intervals."
    height = 3 if len(runs) > NAMED else 1.1 + len(runs) * min(0.6, 0.15 + 0.1 * len(names))
    return Picture("runs", caption, panels, legend, height)


def _draw_estimates(runs: list[RunView], labels: list[str], names: list[str], panel: Panel) -> None:
    metrics, named = {run.metric for run in runs}, len(runs) <= NAMED
    label = f"{capital(metrics.pop()) if len(metrics) == 1 else 'Score'} (%)"
    if named:
        ax = panel.rows("Estimates", labels, label)
        for row in range(1, len(runs)):
            ax.axhline(row - 0.5, color=WASH, lw=0.8)
    else:
        ax = panel.axes("Estimates", "Run", label)
    for i, name in enumerate(names):
        found = {row: r.verdict for row, r in enumerate(runs) if r.verdict and name in r.verdict.estimates}
        key, scores = runs[0].key(name), [100 * verdict.estimates[name] for verdict in found.values()]
        if named:
            rows = [row + 0.7 * ((i + 0.5) / len(names) - 0.5) for row in found]
            low, high = 100 * np.array([verdict.intervals[name] for verdict in found.values()]).T
            ax.hlines(rows, low, high, color=key.colour, lw=1.3)
            ax.plot(scores, rows, marker(key), color=key.colour, ms=6, mec="white", mew=0.6)
        else:
            numbers = [verdict.run for verdict in found.values()]
            ax.plot(numbers, scores, marker(key), color=key.colour, ms=3.5, mew=0, alpha=0.8)


def _draw_many_differences(gaps: dict[int, Difference], margin: float, panel: Panel) -> None:
    ax = panel.axes("LDA minus PCA", "Run", "Points")
    ax.axhspan(-100 * margin, 100 * margin, color=WASH, lw=0, zorder=0)
    ax.axhline(0, color=MUTED, lw=0.8)
    low, high = 100 * np.array([gap.interval for gap in gaps.values()]).T
    ax.vlines(list(gaps), low, high, color=MUTED, lw=0.6, alpha=0.5)
    ax.plot(list(gaps), [100 * gap.difference for gap in gaps.values()], "o", color=INK, ms=3, mew=0)


def _ranks(run: RunView) -> Iterator[Block]:
    if not (rankings := run.results.findings.ranks):
        return
    if len(rankings) == 1:
        (ranks,) = rankings
        best_first = sorted(ranks.mean, key=lambda name: ranks.mean[name])
        means = joined(f"{ranks.mean[name]:.2f} for {run.called(name)}" for name in best_first)
        text = f"The mean rank across data sets is {means}."
        if ranks.friedman_p is not None:
            text += f" Friedman's test that they rank alike gives {p_phrase(ranks.friedman_p)}."
            if len(ranks.by_data) <= 10:
                text += " With so few data sets, that p is rough."
        yield Text(text)
    rows = [(r.swept, data, each) for r in rankings for data, each in [*r.by_data.items(), ("mean", r.mean)]]
    columns = [
        *(Column(key, [swept[key] for swept, _, _ in rows]) for key in rankings[0].swept),
        Column("Data", [data for _, data, _ in rows]),
        *(
            Column(name, [each.get(name) for _, _, each in rows], ".3g")
            for name in dict.fromkeys(name for ranks in rankings for name in ranks.mean)
        ),
    ]
    yield Table("ranks", "Ranks by estimate, where 1 is best", columns, folded=len(rows) > NAMED)
