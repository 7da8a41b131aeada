"""Which features make up the axes of the recommended pipelines, and whether that holds from fold to fold."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.phrases import count, joined
from dimred.report.blocks import Block, Painter, Picture, paragraph
from dimred.report.palette import INK, MUTED, RULE
from dimred.report.sections import spectra
from dimred.report.sections.runs import RunView
from dimred.report.tables import Column, Table
from dimred.report.words import capital
from dimred.store.details import Importance

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel

ROWS, AXES = 16, 5  # in a panel
PAGE_AXES = 12  # of all reducers together, in the table
FILE_NUMBERS = 600_000  # loadings in the table's file
STABLE = 0.9  # mean cosine with the refits


def loadings(run: RunView) -> Iterator[Block]:
    if not run.details or not (fits := run.details.importance):
        return
    fits = sorted(fits, key=lambda fit: fit.reducer != run.favourite)
    table = run.table
    names = table.features if table.named else [f"column {name}" for name in table.features]
    spectrum = spectra.wavelengths(table.features) if table.named else None
    by_reducer = {fit.reducer: fit for fit in fits}
    shown = [fit for fit in fits if fit.reducer in run.featured(list(by_reducer)) or len(fits) <= 4]
    yield from (paragraph(_explain(run, fit, names, spectrum is not None)) for fit in shown)
    yield _picture(run, shown, names, spectrum)
    yield _table(run, fits, names)
    yield _stability_table(run, fits)
    if with_vip := [fit for fit in fits if fit.vip is not None]:
        yield from _pls(run, with_vip, names, spectrum)


def _title(run: RunView, fit: Importance) -> str:
    return f"{capital(run.called(fit.reducer))}, {run.scaling(fit.scaler)}"


def _largest(values: np.ndarray, most: int) -> np.ndarray:
    return np.argsort(-np.abs(values), kind="stable")[:most]


def _leading(values: np.ndarray, names: list[str], is_spectrum: bool) -> str:
    top = spectra.peaks(values, 3) if is_spectrum else _largest(values, 3)
    leading = joined(names[j] for j in top if abs(values[j]) >= np.abs(values).max() / 20)
    return f"the bands at {leading}" if is_spectrum else leading


def _explain(run: RunView, fit: Importance, names: list[str], is_spectrum: bool) -> Iterator[str]:
    leading = _leading(fit.values[0], names, is_spectrum)
    yield f"In {run.called(fit.reducer)}, {fit.axes[0]} leans most on {leading}."
    if shaky := [axis for axis, cosine in zip(fit.axes, fit.cosine, strict=True) if cosine < STABLE]:
        yield f"Leaving out a fold turns {joined(shaky, 4)} markedly, so read little into those loadings."
    if fit.kept is not None:
        always, ever = int((fit.kept == 1).sum()), int((fit.kept > 0).sum())
        yield f"The filter kept {count(always, 'feature')} in every refit, and {ever:,} in at least one."


def _picture(run: RunView, fits: list[Importance], names: list[str], spectrum: np.ndarray | None) -> Picture:
    most_axes = max(len(fit.axes) for fit in fits)
    caption = [
        f"Loadings of the unit-length axes, fitted on {run.fitted_on}.",
        f"{'Whiskers' if spectrum is None else 'Bands'} span {count(fits[0].folds, 'refit')}, each without "
        "one fold. With each axis's name is its stability, the mean cosine with those refits.",
    ]
    if any(fit.standardised for fit in fits):
        caption.append("LDA's loadings are multiplied by each feature's spread, so that units play no part.")
    if most_axes > AXES:
        caption.append(f"The first {AXES} axes are drawn.")
    panels: list[Painter]
    if spectrum is None:
        rows = min(len(names), ROWS)
        if rows < len(names):
            caption.append(
                f"Of {len(names):,} features, those with the largest loadings on each axis are shown."
            )
        panels, height = [partial(_draw_bars, run, fit, names, rows) for fit in fits], 1.2 + 0.19 * rows
    else:
        panels = [partial(_draw_spectra, run, fit, spectrum) for fit in fits]
        height = 1.6 + 0.65 * min(most_axes, AXES)
    return Picture(run.file("loadings"), " ".join(caption), panels, height=height)


def _axis_labels(fit: Importance) -> list[str]:
    return [f"{axis}\n{cosine:.2f}" for axis, cosine in zip(fit.axes[:AXES], fit.cosine, strict=False)]


def _top_features(values: np.ndarray, most: int) -> np.ndarray:
    """The axes take turns to name their largest, so that a late axis is seen too. Listed axis by axis."""
    named_by: dict[int, int] = {}  # feature -> the first axis to name it
    for features in np.array([_largest(axis, most) for axis in values]).T.tolist():
        for axis, feature in enumerate(features):
            named_by.setdefault(feature, axis)
    return np.array(sorted(list(named_by)[:most], key=lambda feature: named_by[feature]))


def _draw_bars(run: RunView, fit: Importance, names: list[str], rows: int, panel: Panel) -> None:
    """A column of bars for each axis, side by side."""
    top = _top_features(fit.values[:AXES], rows)
    values, low, high = (each[:AXES, top] for each in (fit.values, fit.low, fit.high))
    reach = np.ceil(100 * np.nanmax(np.abs([values, low, high]))) / 100
    label = f"Loading (a column spans ±{reach:g})"
    if len(values) == 1:
        label = f"Loading on {fit.axes[0]} (stability {fit.cosine[0]:.2f})"
    ax = panel.rows(_title(run, fit), [names[j] for j in top], label, 1.6)
    centres = 2.1 * reach * np.arange(len(values))
    base, places = np.repeat(centres, rows), np.tile(np.arange(rows), len(values))
    panel.bars(places, base + values.ravel(), run.key(fit.reducer).colour, base)
    ax.hlines(places, base + low.ravel(), base + high.ravel(), color=INK, lw=0.8)
    if len(values) > 1:
        ax.set_xticks(centres, _axis_labels(fit))
    ax.set_xlim(-1.05 * reach, centres[-1] + 1.05 * reach)
    ax.grid(axis="x", color=RULE)


def _draw_spectra(run: RunView, fit: Importance, x: np.ndarray, panel: Panel) -> None:
    """A trace for each axis, one below the other."""
    ax = panel.axes(_title(run, fit), "Wavelength or wavenumber")
    colour, shown = run.key(fit.reducer).colour, min(len(fit.axes), AXES)
    step = 2 * np.nanmax(np.abs([each[:shown] for each in (fit.values, fit.low, fit.high)]))
    for axis in range(shown):
        band, low, high = spectra.thinned(x, fit.low[axis], fit.high[axis])
        ax.fill_between(band, low - axis * step, high - axis * step, color=colour, alpha=0.25, lw=0)
        ax.plot(*spectra.trace(x, fit.values[axis] - axis * step), color=colour, lw=0.8)
    ax.set_yticks(-step * np.arange(shown), _axis_labels(fit))
    ax.set_ylabel(f"Loading (±{step / 2:.2g})")
    ax.grid(axis="y", color=RULE)
    ax.set_xlim(x[0], x[-1])  # as the file has them: wavenumbers often fall


def _table(run: RunView, fits: list[Importance], names: list[str]) -> Table:
    on_page, in_file = max(3, PAGE_AXES // len(fits)), max(3, FILE_NUMBERS // (len(names) * len(fits)))
    order = _largest(np.abs(fits[0].values).max(axis=0), len(names))
    headers = run.axis_headers({fit.reducer: fit.axes for fit in fits})
    columns = [Column("Feature", [names[j] for j in order])]
    for fit in fits:
        for axis, header in enumerate(headers[fit.reducer][:in_file]):
            columns.append(Column(header, fit.values[axis, order], "z.3f", file_only=axis >= on_page))
        if fit.vip is not None:
            columns.append(Column(f"VIP ({run.called(fit.reducer)})", fit.vip[order], ".2f"))
        if fit.kept is not None:
            columns.append(Column(f"Kept for {run.called(fit.reducer)} (%)", 100 * fit.kept[order], ".0f"))
    title = f"Loadings, largest first for {run.called(fits[0].reducer)}"
    if any(len(fit.axes) > in_file for fit in fits):
        title += f", on up to {in_file} axes each (study.importance has all)"
    return Table(run.file("loadings"), title, columns, most=20, folded=True)


def _stability_table(run: RunView, fits: list[Importance]) -> Table:
    columns = [
        run.reducer_column([fit.reducer for fit in fits for _ in fit.axes]),
        Column("Axis", [axis for fit in fits for axis in fit.axes]),
        Column("Stability", np.concatenate([fit.cosine for fit in fits]), ".3f"),
    ]
    title = "The stability of each axis: its mean cosine with refits that leave out a fold"
    return Table(run.file("stability"), title, columns, folded=True)


def pls_quality(fit: Importance) -> str:
    """'R2X = 0.275, R2Y = 0.730 and Q2 = 0.584'."""
    measures = {"R2X": fit.r2x, "R2Y": fit.r2y, "Q2": fit.q2}
    return joined(f"{name} = {value:.3f}" for name, value in measures.items() if value is not None)


def _pls(
    run: RunView, fits: list[Importance], names: list[str], spectrum: np.ndarray | None
) -> Iterator[Block]:
    sentences, panels = [], []
    for fit in fits:
        assert fit.vip is not None
        sentences.append(
            f"{capital(run.called(fit.reducer))} with {count(len(fit.axes), 'component')} has "
            f"{pls_quality(fit)}. Its VIP is highest for {_leading(fit.vip, names, spectrum is not None)}."
        )
        panels.append(partial(_draw_vip, run, fit, fit.vip, names, spectrum))
    yield paragraph([*sentences, "Of those measures, only Q2 is cross-validated."])
    caption = (
        "Variable importance in projection (VIP). The mean square over all features is 1, the dashed line."
    )
    height = 1.0 + 0.19 * min(len(names), ROWS) if spectrum is None else 2.6
    yield Picture(run.file("importance"), caption, panels, height=height)


def _draw_vip(
    run: RunView, fit: Importance, vip: np.ndarray, names: list[str], x: np.ndarray | None, panel: Panel
) -> None:
    colour = run.key(fit.reducer).colour
    if x is None:
        top = _largest(vip, ROWS)
        ax = panel.rows(_title(run, fit), [names[j] for j in top], "VIP", 2.2)
        panel.bars(np.arange(len(top)), vip[top], colour, base=np.zeros(len(top)))
        ax.axvline(1, color=INK, ls="--", lw=0.9)
        ax.set_xlim(0, 1.05 * max(1, np.nanmax(vip)))
    else:
        ax = panel.axes(_title(run, fit), "Wavelength or wavenumber", "VIP")
        ax.plot(*spectra.trace(x, vip), color=colour, lw=0.9)
        ax.axhline(1, color=MUTED, ls="--", lw=0.9)
        ax.set_xlim(x[0], x[-1])
