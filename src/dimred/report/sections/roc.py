"""ROC curves of the held-out predictions, each class against the rest."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dimred.inference.verdict import Verdict
from dimred.report.blocks import Painter, Picture
from dimred.report.palette import CHANCE, INK, Key, class_keys
from dimred.report.sections.runs import RunView
from dimred.report.words import capital, quoted

if TYPE_CHECKING:
    from dimred.report.render.panel import Panel

PREDICTIONS = 4000  # of a class, and of the rest, from which a curve is drawn
CLASSES = 9  # that get a curve of their own
FALSE_POSITIVES = np.linspace(0, 1, 401)

Curve = tuple[np.ndarray, np.ndarray]  # the false positive rate, and the true


def roc_curve(own: np.ndarray, rest: np.ndarray) -> Curve:
    """From a class's score for its own samples, and for the rest."""
    thresholds = np.r_[np.inf, np.unique(np.r_[own, rest])[::-1]]

    def share_reaching(scores: np.ndarray) -> np.ndarray:
        return np.asarray(1 - np.searchsorted(np.sort(scores), thresholds) / len(scores))

    return share_reaching(rest), share_reaching(own)


def _class_curves(scores: np.ndarray, truth: np.ndarray, labels: list[int]) -> dict[int, Curve]:
    """`scores` is (repeats, samples, classes). The repeats are pooled."""
    rng, most = np.random.default_rng(0), max(1, PREDICTIONS // len(scores))
    curves = {}
    for label in labels:
        own, rest = np.flatnonzero(truth == label), np.flatnonzero(truth != label)
        if len(own) and len(rest):
            own, rest = (rng.choice(rows, min(most, len(rows)), replace=False) for rows in (own, rest))
            curves[label] = roc_curve(scores[:, own, label].ravel(), scores[:, rest, label].ravel())
    return curves


def _mean_curve(curves: list[Curve]) -> Curve:
    if len(curves) == 1:
        return curves[0]
    true = np.mean([np.interp(FALSE_POSITIVES, *curve) for curve in curves], axis=0)
    return np.r_[0, FALSE_POSITIVES], np.r_[0, true]


def roc_picture(run: RunView, verdict: Verdict) -> list[Picture]:
    held_out, who = run.results.held_out_of(run.number), run.results.samples_of(run.number)
    if held_out is None or who is None or not verdict.auc:
        return []
    truth, classes = who.y[held_out.rows], run.classes
    if len(classes) == 2:
        labels = [classes.index(verdict.positive) if verdict.positive in classes else 1]
        title, caption = (
            f"{quoted(classes[labels[0]])} as positive",
            "ROC curves of the held-out predictions.",
        )
    else:
        labels, title = list(range(len(classes))), "Mean over the classes"
        caption = "ROC curves of the held-out predictions, each class against the rest."
    if run.design.repeats > 1:
        caption += " The curves pool the repeats, and the AUC is their mean."
    curves = {name: _class_curves(held_out.reducers[name].scores, truth, labels) for name in verdict.auc}
    if not all(curves.values()):
        return []
    means = {}
    for name, auc in verdict.auc.items():
        key = Key(f"{run.called(name)}, AUC {auc.estimate:.3f}", run.key(name).colour, "—")
        means[key] = _mean_curve(list(curves[name].values()))
    panels: list[Painter] = [partial(_draw, title, means)]
    legend = [*means, CHANCE]
    if len(classes) > 2 and run.favourite and run.favourite in curves:
        own = curves[run.favourite]
        hardest = sorted(sorted(own, key=lambda label: np.trapezoid(own[label][1], own[label][0]))[:CLASSES])
        looks = class_keys(classes[label] for label in hardest)
        by_class = {
            Key(key.label, key.colour, "╌"): own[label] for key, label in zip(looks, hardest, strict=True)
        }
        which = "by class" if len(own) <= CLASSES else f"the {CLASSES} hardest classes"
        panels.append(partial(_draw, f"{capital(run.called(run.favourite))}, {which}", by_class))
        legend += by_class
    return [Picture(run.file("roc"), caption, panels, legend, height=3.3)]


def _draw(title: str, curves: dict[Key, Curve], panel: Panel) -> None:
    ax = panel.axes(title, "1 \N{MINUS SIGN} specificity", "Sensitivity")
    ax.plot([0, 1], [0, 1], color=INK, ls=":", lw=1)
    for key, curve in curves.items():
        ax.plot(*curve, color=key.colour, lw=1.5, ls="--" if key.mark == "╌" else "-")
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    ax.set_box_aspect(1)
