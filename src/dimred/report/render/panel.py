"""The part of a figure that a section paints, with the kinds of axes that several sections need."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import SubFigure
from matplotlib.patches import Ellipse
from matplotlib.ticker import MaxNLocator

from dimred.report.palette import INK, MUTED, RAMP
from dimred.report.render.fonts import SIZE, distinct_labels, shorten, width

TITLE_SIZE, TICK_SIZE = 9.5, 8.5


class Panel:
    """One cell of a figure, which holds one set of axes. Lengths are in inches."""

    def __init__(self, figure: SubFigure, width: float, height: float) -> None:
        self.figure, self.width, self.height = figure, width, height

    def axes(self, title: str, x: str = "", y: str = "", label_room: float = 0.5) -> Axes:
        """`label_room` is about what the labels on the left take, and so what the title cannot have."""
        self.ax = ax = self.figure.add_subplot()
        room = self.width - label_room - 0.2
        ax.set_title(shorten(title, room, TITLE_SIZE, "bold"), size=TITLE_SIZE, weight="bold")
        ax.tick_params(labelcolor=MUTED, labelsize=TICK_SIZE, left=False, bottom=False, length=0, pad=4)
        for axis, label, length in (ax.xaxis, x, room), (ax.yaxis, y, self.height - 0.4):
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
            axis.set_label_text(shorten(label, length))
        return ax

    def rows(self, title: str, names: Sequence[str], x: str, room: float = 1.7) -> Axes:
        """Axes with a named row at 0, 1, 2 and so on, from the top."""
        labels, taken = self.fit(names, room)
        ax = self.axes(title, x, label_room=taken)
        ax.set_yticks(range(len(labels)), labels, color=INK)
        ax.set_ylim(len(labels) - 0.4, -0.6)
        ax.spines["left"].set_visible(False)
        ax.grid(axis="x")
        return ax

    def steps(self, labels: Sequence[str]) -> None:
        """Name the places 0, 1, 2 and so on along the x axis, or as many of them as there is room for."""
        step = 1 + len(labels) * (1 + max(map(len, labels), default=0)) // 36
        self.ax.set_xticks(range(0, len(labels), step), labels[::step])
        self.ax.set_xlim(-0.5, max(len(labels), 1) - 0.5)

    @staticmethod
    def fit(names: Sequence[str], room: float) -> tuple[list[str], float]:
        """Tick labels that fit the room, and how much of it they take."""
        labels = distinct_labels(names, room, TICK_SIZE)
        return labels, width(max(labels, key=len), TICK_SIZE)

    @staticmethod
    def score_axis(axis: Axis, name: str, reach: float) -> None:
        """Unscaled scores can be of any size. Their power of ten goes in the label, where there is room."""
        if reach and not 0.05 < reach < 5000:
            unit = 10 ** np.floor(np.log10(reach))
            axis.set_major_formatter(lambda value, _: f"{value / unit:zg}".replace("-", "\N{MINUS SIGN}"))
            name += f", in units of {unit:g}"
        axis.set_label_text(name)

    def bars(self, places: np.ndarray, ends: np.ndarray, colour: str, base: np.ndarray | None = None) -> None:
        """Upright from 0; or, with a `base`, lying from there. One artist, where `Axes.bar` makes many."""
        start = np.zeros(len(places)) if base is None else base
        low, high = places - 0.35, places + 0.35
        corners = np.array([(low, start), (low, ends), (high, ends), (high, start)]).transpose(2, 0, 1)
        if base is not None:
            corners = corners[..., ::-1]
        self.ax.add_collection(PolyCollection(list(corners), fc=colour, lw=0))

    def ellipse(self, points: np.ndarray, radius: float, colour: str, faint: bool) -> None:
        """At `radius` standard deviations from the mean of the (2, n) points."""
        variances, directions = np.linalg.eigh(np.cov(points))
        across, along = 2 * radius * np.sqrt(np.maximum(variances, 0))
        dx, dy = directions[:, 1]
        angle = np.degrees(np.arctan2(dy, dx))
        fill, edge = ("none", (colour, 0.35)) if faint else ((colour, 0.07), (colour, 0.7))
        self.ax.add_artist(Ellipse(tuple(points.mean(axis=1)), along, across, angle=angle, fc=fill, ec=edge))

    def name_points(self, points: np.ndarray, names: dict[int, str]) -> None:
        """Each name takes the first side of its point that is clear of points and of other names."""
        frame = 72 * np.array([self.width - 0.9, self.height - 0.9])  # about the axes' size, in points
        low, high = np.transpose([self.ax.get_xlim(), self.ax.get_ylim()])
        places = (points.T - low) / (high - low) * frame
        taken = np.stack([places - 2.5, places + 2.5], axis=1)  # boxes, as their lower and upper corners
        for i, label in zip(names, distinct_labels(list(names.values()), 1.7, 8), strict=True):
            half = np.array([36 * width(label, 8) + 1, 4.5])
            for side in (0, 1), (1, 0), (-1, 0), (0, -1):
                offset = (half + 3) * side
                box = np.array([places[i] + offset - half, places[i] + offset + half])
                clear = ((taken[:, 0] > box[1]) | (taken[:, 1] < box[0])).any(axis=1).all()
                if clear and (box[0] > 0).all() and (box[1] < frame).all():
                    style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": 8}
                    style["bbox"] = {"fc": "white", "lw": 0, "pad": 0.5}  # hides any line behind it
                    self.ax.annotate(
                        label, tuple(points[:, i]), tuple(offset), textcoords="offset points", **style
                    )
                    taken = np.r_[taken, [box]]
                    break

    def by_number(self, points: np.ndarray, numbers: np.ndarray, label: str, size: float) -> None:
        """Points coloured on a scale, with grey for a missing number."""
        ramp = LinearSegmentedColormap.from_list("", RAMP).with_extremes(bad="#aab1b9")
        dots = self.ax.scatter(points[0], points[1], size**2, numbers, cmap=ramp, lw=0, plotnonfinite=True)
        self.colour_bar(dots, label)

    def colour_bar(self, colours: ScalarMappable, label: str) -> None:
        bar = self.figure.colorbar(colours, self.ax.inset_axes((1.03, 0, 0.03, 0.6)), ticks=MaxNLocator(3))
        bar.set_label(shorten(label, 1.8))
        bar.ax.tick_params(labelcolor=MUTED, labelsize=TICK_SIZE, length=0)
        bar.ax.spines[:].set_visible(False)

    def matrix(self, shares: np.ndarray, colour: str, values: Sequence[Sequence[str]]) -> ScalarMappable:
        """A square matrix of shares from 0 to 1, with any `values` written in it."""
        ax, ramp = self.ax, LinearSegmentedColormap.from_list("", ["#f6f7f9", colour])
        image = ax.imshow(shares, ramp, vmin=0, vmax=1, interpolation="none")
        ax.spines[:].set_visible(False)
        if values:
            widest = width(max((value for row in values for value in row), key=len) or "0")
            size = SIZE * min(1, 0.85 * (self.height - 1.3) / len(values) / widest)
            style: dict[str, Any] = {"size": size, "ha": "center", "va": "center", "in_layout": False}
            dark = ramp(shares)[..., :3] @ (0.3, 0.59, 0.11) < 0.52
            for i, j in np.argwhere(np.array(values) != "").tolist():
                ax.text(j, i, values[i][j], color="white" if dark[i, j] else INK, **style)
        return image
