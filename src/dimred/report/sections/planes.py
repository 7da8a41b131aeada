"""One split's first two components, with a classifier's regions and the samples that the fit has not seen."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.phrases import count, joined
from dimred.report.blocks import Block, Picture, paragraph
from dimred.report.palette import DISTINCT_LOOKS, INK, MUTED, Key, class_keys, marker, marker_size
from dimred.report.sections.runs import RunView, classifier_name
from dimred.report.words import capital
from dimred.store.details import Plane, Points

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from dimred.report.render.panel import Panel

OVERFIT = 0.1  # training accuracy minus held-out accuracy
REGION = 0.13  # opacity

Extent = list[tuple[float, float]]


def planes(run: RunView) -> Iterator[Block]:
    if not run.details or not (shown := run.details.planes):
        return
    yield paragraph(_explain(run, shown))
    keys = class_keys(run.classes)
    legend = [Key("training", MUTED, "•"), Key("held out", INK, "○")]
    if len(keys) <= DISTINCT_LOOKS:
        legend = keys + legend
    panels = [partial(_draw, run, plane, keys) for plane in shown]
    yield Picture(run.file("planes"), " ".join(_caption(run, shown)), panels, legend, height=3.7)


def _explain(run: RunView, shown: list[Plane]) -> Iterator[str]:
    yield (
        f"These views were fitted on the {count(shown[0].n_train, 'training sample')} of one split. Judge "
        f"them by the {count(shown[0].n_test, 'held-out sample')}, which played no part in the fit."
    )
    falls = [
        f"from {plane.train.accuracy:.0%} to {plane.test.accuracy:.0%} with {run.called(plane.reducer)}"
        for plane in shown
        if plane.train.accuracy - plane.test.accuracy >= OVERFIT
    ]
    if falls:
        yield (
            f"Between training and held-out samples, accuracy falls {joined(falls)}, "
            "so the training samples flatter the separation."
        )


def _caption(run: RunView, shown: list[Plane]) -> Iterator[str]:
    pipelines = [
        f"{run.called(plane.reducer)} with {run.scaling(plane.scaler)} and "
        f"{classifier_name(plane.classifier)}"
        for plane in shown
    ]
    yield f"{capital('; '.join(pipelines))}."
    yield "The background is the predicted class. The accuracies are for this view and split alone."
    if any(len(plane.extent) == 1 for plane in shown):
        yield "A single axis shows each class's training samples as a histogram, above its held-out samples."
    train, test = len(shown[0].train.y), len(shown[0].test.y)
    if train < shown[0].n_train or test < shown[0].n_test:
        yield f"A random {train:,} training and {test:,} held-out samples are drawn and scored."


def _draw(run: RunView, plane: Plane, keys: list[Key], panel: Panel) -> None:
    accuracy = f"{plane.train.accuracy:.0%} right in training, {plane.test.accuracy:.0%} held out"
    ax = panel.axes(f"{capital(run.called(plane.reducer))}: {accuracy}", y="Density")
    # An axis on which all samples coincide still needs some width.
    extent = [(low, high) if high > low else (low - 1, high + 1) for low, high in plane.extent]
    for i, (axis, ends) in enumerate(zip((ax.xaxis, ax.yaxis), extent, strict=False)):
        share = "" if plane.ratios is None else f" ({plane.ratios[i]:.0%})"
        panel.score_axis(axis, run.axis(plane.reducer, i) + share, max(map(abs, ends)))
    if len(extent) == 2:
        _scatter(ax, plane, extent, keys)
    else:
        _distributions(ax, plane, extent, keys)
    ax.set_xlim(extent[0])


def _by_class(part: Points, keys: list[Key]) -> Iterator[tuple[Key, np.ndarray]]:
    for label in np.unique(part.y):
        yield keys[label], part.points[:, part.y == label]


def _mark_held_out(ax: Axes, x: np.ndarray, y: np.ndarray, key: Key, size: float) -> None:
    ax.plot(x, y, marker(key), color=key.colour, ms=size, mec=INK, mew=size / 9, zorder=3)


def _blurred(masks: np.ndarray) -> np.ndarray:
    """Each (rows, columns) mask, with every value mixed with its neighbours."""
    for _ in range(2):
        edged = np.pad(masks, ((0, 0), (1, 1), (1, 1)), mode="edge")
        down = edged[:, :-2] + 2 * edged[:, 1:-1] + edged[:, 2:]
        masks = (down[..., :-2] + 2 * down[..., 1:-1] + down[..., 2:]) / 16
    return masks


def _scatter(ax: Axes, plane: Plane, extent: Extent, keys: list[Key]) -> None:
    size = marker_size(len(plane.test.y))
    x, y = (np.linspace(*ends, len(plane.regions)) for ends in extent)
    if len(keys) > DISTINCT_LOOKS:  # classes that look the same are drawn as one, which is much quicker
        plane = replace(
            plane,
            regions=plane.regions % DISTINCT_LOOKS,
            train=replace(plane.train, y=plane.train.y % DISTINCT_LOOKS),
            test=replace(plane.test, y=plane.test.y % DISTINCT_LOOKS),
        )
    labels = np.unique(plane.regions)
    # Blurring rounds the mesh's steps. A class then holds the ground on which it leads all others.
    blurred = _blurred((plane.regions == labels[:, None, None]).astype(float))
    second, first = np.sort([*blurred, np.zeros(plane.regions.shape)], axis=0)[-2:]
    for label, own in zip(labels, blurred, strict=True):
        lead = own - np.where(own == first, second, first)
        ax.contourf(x, y, lead, [0, 2], colors=[keys[label].colour], alpha=REGION, antialiased=True)
    for key, points in _by_class(plane.train, keys):
        ax.plot(*points, marker(key), color=key.colour, ms=0.62 * size, mew=0, alpha=0.5)
    for key, points in _by_class(plane.test, keys):
        _mark_held_out(ax, points[0], points[1], key, size)
    ax.set_ylim(extent[1])


def _distributions(ax: Axes, plane: Plane, extent: Extent, keys: list[Key]) -> None:
    regions, (low, high) = plane.regions, extent[0]
    starts = np.flatnonzero(np.diff(regions, prepend=-1))
    borders = np.interp(np.r_[starts, len(regions)] - 0.5, [0, len(regions) - 1], [low, high])
    for label, left, right in zip(regions[starts], borders, borders[1:], strict=False):
        ax.axvspan(left, right, color=keys[label].colour, alpha=REGION, lw=0)
    edges, top = np.linspace(low, high, int(np.clip(2 * len(plane.train.y) ** 0.5, 15, 45))), 0.0
    for key, points in _by_class(plane.train, keys):
        density = np.histogram(points[0], edges, density=True)[0]
        ax.stairs(density, edges, fill=True, color=key.colour, alpha=0.55)
        top = max(top, density.max())
    held_out, rng = list(_by_class(plane.test, keys)), np.random.default_rng(0)
    for lane, (key, points) in enumerate(held_out):
        depth = (lane + 0.2 + 0.6 * rng.random(points[0].shape)) / len(held_out)
        _mark_held_out(ax, points[0], -top * (0.03 + 0.36 * depth), key, marker_size(len(plane.test.y)))
    ax.axhline(0, color=MUTED, lw=0.6)
    ax.set(yticks=[], ylim=(-0.43 * top, 1.06 * top))
