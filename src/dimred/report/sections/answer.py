"""The answer: what to use, at what risk, and the estimates behind that."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from dimred.inference.verdict import Difference, Interval, Recommended, Verdict
from dimred.phrases import count, joined
from dimred.report.blocks import Answer, Block, Fact, Painter, Picture, paragraph
from dimred.report.palette import CHANCE, INK, MUTED, RULE, WASH, Key, marker
from dimred.report.sections.runs import RunView, classifier_name
from dimred.report.tables import Column, Table
from dimred.report.words import capital, components, p_number, p_phrase, percents, span

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel

EQUAL_COUNTS = 6  # in the figure; the table has them all
MARGIN = Key("margin of equivalence", RULE, "■")


def answer(run: RunView) -> Answer:
    verdict = run.verdict
    if run.candidates.empty:
        reasons = "There are no scores. The reasons are below; study.log has the details."
        return Answer("No candidate ran", reasons)
    if verdict is None:
        return Answer(
            "Scores without a verdict",
            f"{count(len(run.candidates), 'candidate')} ran, without nested selection. The best of several "
            "overstates what it would score on new samples; verdict=true gives an estimate to report.",
        )
    chosen = verdict.contestants.get(verdict.choice or "")
    colour = run.looks[chosen].colour if chosen and verdict.beats_chance() else MUTED
    facts = list(_facts(run, verdict))
    return Answer(
        verdict.headline, verdict.explanation, verdict.cautions, _advice(run, verdict), facts, colour
    )


def difference_of(verdict: Verdict | None) -> Difference | None:
    """LDA minus PCA, where the run compares them."""
    if verdict is None or verdict.difference is None or verdict.interval is None or verdict.p_value is None:
        return None
    return Difference(verdict.difference, verdict.interval, verdict.p_value)


def _facts(run: RunView, verdict: Verdict) -> Iterator[Fact]:
    for name in run.featured(list(verdict.estimates)):
        interval = f"95% interval {span(verdict.intervals[name])}"
        yield Fact(capital(run.called(name)), f"{verdict.estimates[name]:.1%}", interval)
    if verdict.at_risk is not None and verdict.choice and verdict.beats_chance():
        margin = f"the margin is {100 * verdict.margin:g}"
        yield Fact(
            f"Risk of choosing {verdict.choice.upper()}", f"{100 * verdict.at_risk:.1f} points", margin
        )
    yield Fact("Chance", f"{verdict.chance:.1%}", run.metric)


def _advice(run: RunView, verdict: Verdict) -> str:
    if run.favourite not in verdict.recommended:
        return ""
    setting = verdict.recommended[run.favourite]
    steps = ", ".join(pipeline_steps(run, setting))
    if not verdict.beats_chance():
        return f"Highest-scoring pipeline: {steps}."
    if verdict.choice and run.favourite != verdict.contestants[verdict.choice]:
        return f"Of all the reducers, {run.called(run.favourite)} scored highest. Its pipeline: {steps}."
    return f"Recommended pipeline: {steps}."


def pipeline_steps(run: RunView, setting: Recommended) -> list[str]:
    """Preprocessing, reduction and classifier, each with its tuned values: 'SVM (C = 10)'."""
    steps = {
        "scaler": run.scaling(setting.scaler),
        "reducer": run.reduction(setting),
        "classifier": classifier_name(setting.classifier),
    }
    for kind in steps:
        tuned = {key.split(".", 2)[-1]: value for key, value in setting.tuned.items() if key.startswith(kind)}
        if tuned:
            steps[kind] += f" ({joined(f'{name} = {value}' for name, value in tuned.items())})"
    return list(steps.values())


def _folds_chose(run: RunView, setting: Recommended | None) -> str | None:
    if setting is None or setting.components_range is None or not run.takes_count(setting.reducer):
        return None
    fewest, most = setting.components_range
    return f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"


def estimates_table(run: RunView, verdict: Verdict) -> Table:
    names = list(verdict.estimates)
    settings = [*(verdict.recommended.get(name) for name in names), None]  # the last row is chance
    columns = [
        run.reducer_column([*names, "chance"]),
        Column("Estimate (%)", percents([*verdict.estimates.values(), verdict.chance]), ".1f"),
        Column("95% interval", percents([*(verdict.intervals[name] for name in names), None]), ".1f"),
        Column("Scaler", [each.scaler if each else None for each in settings]),
        Column("Components", [each.n_components if each else None for each in settings], ",g"),
        Column("Classifier", [each.classifier if each else None for each in settings]),
        *(Column(key, [each.tuned.get(key) if each else None for each in settings]) for key in run.tuned),
    ]
    if not run.design.inner_folds:
        return Table(run.file("estimates"), f"Held-out {run.metric} and the setting of each reducer", columns)
    ranges = [_folds_chose(run, each) for each in settings]
    if any(ranges) and not run.single_split:
        columns.append(Column("Components that folds chose", ranges))
    which = "recommended" if verdict.beats_chance() else "highest-scoring"
    title = f"Nested {run.metric} on held-out samples, and each reducer's {which} setting"
    return Table(run.file("estimates"), title, columns)


def estimates_picture(run: RunView, verdict: Verdict) -> Picture:
    panels: list[Painter] = [partial(_draw_estimates, run, verdict)]
    legend = [CHANCE, *(run.key(name, "╌") for name in _baselines(run, verdict))]
    caption, rows = f"{capital(run.metric)} on held-out samples, with 95% intervals.", len(verdict.estimates)
    if overall := difference_of(verdict):
        gaps = {"each at its best": overall}
        if run.design.inner_folds and verdict.equal_counts:
            shown = [*verdict.equal_counts[: EQUAL_COUNTS - 1], verdict.equal_counts[-1]]
            gaps |= {components(each.n_components): each for each in shown}
            caption += " The decision rests on the top difference; those below give both the same count."
        else:
            caption += " The decision rests on the paired difference."
        panels.append(partial(draw_differences, list(gaps), list(gaps.values()), verdict.margin))
        legend.append(MARGIN)
        rows = max(rows, len(gaps))
    return Picture(run.file("estimates"), caption, panels, legend, height=1.0 + 0.28 * max(rows, 2))


def _baselines(run: RunView, verdict: Verdict) -> list[str]:
    return [name for name in verdict.estimates if not run.reduces(name) and len(verdict.estimates) > 1]


def draw_interval(panel: Panel, row: float, estimate: float, interval: Interval, key: Key) -> None:
    """Shares, drawn in per cent."""
    panel.ax.plot([100 * end for end in interval], [row, row], color=key.colour, lw=1.8)
    panel.ax.plot(100 * estimate, row, marker(key), color=key.colour, ms=7, mec="white", mew=0.8)


def _draw_estimates(run: RunView, verdict: Verdict, panel: Panel) -> None:
    ax = panel.rows("Estimates", list(map(run.called, verdict.estimates)), f"{capital(run.metric)} (%)")
    for row, (name, estimate) in enumerate(verdict.estimates.items()):
        draw_interval(panel, row, estimate, verdict.intervals[name], run.key(name))
    ax.axvline(100 * verdict.chance, color=INK, ls=":", lw=1.2)
    for name in _baselines(run, verdict):
        ax.axvline(100 * verdict.estimates[name], color=run.key(name).colour, ls="--", lw=0.9, zorder=1)
    ax.set_xlim(right=min(ax.get_xlim()[1], 102))


def draw_differences(names: list[str], gaps: Sequence[Difference], margin: float, panel: Panel) -> None:
    ax = panel.rows("LDA minus PCA, in points", names, "PCA ← better → LDA")
    ax.axvspan(-100 * margin, 100 * margin, color=WASH, lw=0, zorder=0)
    ax.axvline(0, color=MUTED, lw=0.8)
    for row, gap in enumerate(gaps):
        draw_interval(panel, row, gap.difference, gap.interval, Key("", INK))
    reach = max(map(abs, ax.get_xlim()))
    ax.set_xlim(-reach, reach)


def difference_columns(gaps: Sequence[Difference | None], header: str = "LDA minus PCA") -> list[Column]:
    return [
        Column(header, percents(gap.difference if gap else None for gap in gaps), "+z.1f"),
        Column("95% interval", percents(gap.interval if gap else None for gap in gaps), "+z.1f"),
        Column("p", [gap.p_value if gap else None for gap in gaps], p_number),
    ]


def _further_findings(verdict: Verdict) -> Iterator[str]:
    if verdict.adequate and verdict.beats_chance():
        yield verdict.adequate.sentence
    if verdict.p_value is not None and verdict.nadeau_bengio_p is not None:
        yield (
            f"The decision's test gives {p_phrase(verdict.p_value)}. The Nadeau-Bengio corrected t-test, "
            f"which some referees ask for, gives {p_phrase(verdict.nadeau_bengio_p)}."
        )


def comparisons(run: RunView, verdict: Verdict) -> Iterator[Block]:
    if findings := list(_further_findings(verdict)):
        yield paragraph(findings)
    if (equal := verdict.equal_counts) and run.design.inner_folds:  # or it would repeat the verdict
        columns = [
            Column("Components", [each.n_components for each in equal], "g"),
            Column("PCA (%)", percents(each.pca for each in equal), ".1f"),
            Column("LDA (%)", percents(each.lda for each in equal), ".1f"),
            *difference_columns(equal),
        ]
        title = "PCA and LDA at equal counts, with p-values that are not adjusted for the number of counts"
        yield Table(run.file("equal_counts"), title, columns, folded=True)
    if others := verdict.comparisons:
        columns = [
            run.reducer_column([each.reducer for each in others]),
            run.reducer_column([each.against for each in others], "Against"),
            *difference_columns(others, "Difference"),
            Column("Holm's p", [each.p_adjusted for each in others], p_number),
        ]
        title = f"The other reducers, compared in points of {run.metric}"
        yield Table(run.file("comparisons"), title, columns, folded=True)
