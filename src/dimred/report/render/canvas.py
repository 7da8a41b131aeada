"""A picture becomes a matplotlib figure, and the figure becomes pixels and vectors."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation
from PIL import Image

from dimred.report.blocks import Picture
from dimred.report.palette import INK, MARKS, MUTED, RULE, WASH, Key
from dimred.report.render.fonts import FAMILY, SIZE, distinct_labels, extra_fonts, font_for, shorten, width
from dimred.report.render.panel import Panel

DPI = 200
LEGEND_ROW = 0.2  # inches
_SVG_FONT = re.compile(f"<text [^>]*'{FAMILY}'".encode())  # most readers lack it, so others must follow
STYLE: dict[Any, Any] = {
    "font.family": FAMILY,
    "font.size": SIZE,
    "text.color": INK,
    "text.hinting": "none",  # so that a label is as wide in every format
    "text.parse_math": False,  # a name such as $x_1$ stays as it is
    "axes.facecolor": "none",  # the figure is white already
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # nothing else stands above the axes, so matplotlib need not search for a place
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-3, 5),
    "grid.color": WASH,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
    "patch.linewidth": 0.8,
    "svg.hashsalt": "dimred",  # the same study gives the same bytes
}


def _styled() -> AbstractContextManager[None]:
    """Our style, whatever the user's own settings are. They are restored afterwards."""
    wanted = {key: mpl.rcParamsDefault[key] for key in mpl.rcParamsDefault if key != "backend"} | STYLE
    return mpl.rc_context({key: value for key, value in wanted.items() if mpl.rcParams[key] != value})


def _layout() -> ConstrainedLayoutEngine:
    return ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.07, wspace=0, hspace=0)


class Sheet(Figure):
    """A figure whose legend takes as many columns as its width allows, also after it is resized."""

    keys: Sequence[Key] = ()
    legend_title = ""

    def set_size_inches(self, *size: Any, **options: Any) -> None:
        before = self.get_figwidth()
        super().set_size_inches(*size, **options)
        if self.keys and self.legends and self.get_figwidth() != before:
            font_size = self.legends[0].texts[0].get_fontsize()
            self.legends[0].remove()
            with _styled():
                _add_legend(self, float(font_size))

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """Without this, a notebook shows a figure only once pyplot has been loaded."""
        stream = BytesIO()
        with _styled():
            self.savefig(stream, format="png", dpi=DPI)
        return stream.getvalue(), {"width": round(100 * self.get_figwidth())}


def _legend_shape(keys: Sequence[Key], across: float, size: float = SIZE) -> tuple[list[str], int]:
    """The labels, and the number of columns in which they fit."""
    labels = distinct_labels([key.label for key in keys], 2.6)
    widths, room = [width(label, size) + size / 19 for label in labels], across - 0.2
    return labels, len(keys) if sum(widths) < room else max(1, int(room / max(widths)))


def _add_legend(figure: Sheet, size: float = SIZE) -> None:
    labels, columns = _legend_shape(figure.keys, figure.get_figwidth(), size)
    styles: list[dict[str, Any]] = [
        {"linestyle": "", "color": k.colour, **MARKS[k.mark]} for k in figure.keys
    ]
    legend = figure.legend(
        [Line2D([], [], ms=6, **style) for style in styles],
        labels,
        loc="outside lower center",
        ncols=columns,
        title=shorten(figure.legend_title, figure.get_figwidth() - 0.2) or None,
        fontsize=size,
        frameon=False,
        borderpad=0,
        handlelength=1.6,
        handletextpad=0.4,
        columnspacing=1.4,
        labelspacing=0.4,
    )
    _give_fonts([*legend.texts, legend.get_title()])


def _texts(figure: Figure) -> Iterator[Text]:
    """Those that can hold a name. `findobj` would first make every tick, the minor ones too."""
    for legend in figure.legends:
        yield from legend.texts
    for panel in figure.axes:
        for ax in panel, *panel.child_axes:
            yield from (ax.title, *ax.texts)
            for axis in ax.xaxis, ax.yaxis:
                yield axis.label
                yield from (tick.label1 for tick in axis.majorTicks)


def _give_fonts(texts: Sequence[Text]) -> None:
    for text in texts:
        if extra_fonts(text.get_text()):
            font = text.get_fontproperties()
            text.set_fontproperties(font_for(text.get_text(), font.get_size(), str(font.get_weight())))


def _paint(picture: Picture, dpi: int) -> Sheet:
    columns = min(2, len(picture.panels))
    rows = ceil(len(picture.panels) / columns)
    across, down = columns * picture.width, rows * picture.height
    if picture.legend:
        labels, legend_columns = _legend_shape(picture.legend, across)
        down += LEGEND_ROW * ceil(len(labels) / legend_columns) + 0.1
    figure = Sheet(figsize=(across, down), dpi=dpi, facecolor="white")
    grid = figure.add_gridspec(rows, columns)
    for place, paint in enumerate(picture.panels):
        paint(Panel(figure.add_subfigure(grid[place], frameon=False), picture.width, picture.height))
    _give_fonts(list(_texts(figure)))
    if picture.legend:
        figure.keys, figure.legend_title = picture.legend, picture.legend_title
        _add_legend(figure)
    return figure


def draw(picture: Picture) -> Figure:
    """A figure for its user to change: it lays itself out again whenever it is drawn."""
    with _styled():
        figure = _paint(picture, dpi=100)
        figure.set_layout_engine(_layout())
    for ax in figure.axes:
        # Users may reword these, with formulas. Only a name with a $ must never be read, or wrapped, as one.
        for text in ax.title, ax.xaxis.label, ax.yaxis.label:
            text.set_parse_math("$" not in text.get_text())
        ax.title.set_wrap(ax.title.get_parse_math())
    return figure


@dataclass(frozen=True)
class Drawing:
    """A finished figure. Lengths are in hundredths of an inch, from the top left."""

    png: Future[bytes]
    svg: bytes
    size: tuple[float, float]
    windows: list[tuple[float, float, float, float]]  # each panel's left, top, width and height

    def webp(self) -> bytes:
        """Far smaller than the PNG, at half its resolution."""
        stream = BytesIO()
        Image.open(BytesIO(self.png.result())).reduce(2).save(stream, "webp", quality=70)
        return stream.getvalue()


def _png(pixels: np.ndarray) -> bytes:
    stream = BytesIO()
    image = Image.fromarray(pixels).convert("RGB")
    image.save(stream, "png", dpi=(DPI, DPI), compress_level=3)  # the default level takes twice as long
    return stream.getvalue()


def _svg(figure: Figure) -> bytes:
    """Text stays text, which can be edited, unless it needs a font that the reader may not have."""
    outlined = any(extra_fonts(text.get_text()) for text in _texts(figure))
    mpl.rcParams["svg.fonttype"] = "path" if outlined else "none"
    stream = BytesIO()
    figure.savefig(stream, format="svg", metadata={"Date": None})
    return _SVG_FONT.sub(rb"\g<0>, Helvetica, Arial, sans-serif", stream.getvalue())


def _pin_labels(figure: Figure) -> None:
    """Keep each axis's label at the distance that the last draw found, or the next would measure it again."""
    for ax in figure.axes:
        below = (ax.xaxis.label.get_position()[1] - ax.bbox.y0) / figure.dpi
        beside = (ax.yaxis.label.get_position()[0] - ax.bbox.x0) / figure.dpi
        ax.xaxis.set_label_coords(0.5, 0, ax.transAxes + ScaledTranslation(0, below, figure.dpi_scale_trans))
        ax.yaxis.set_label_coords(0, 0.5, ax.transAxes + ScaledTranslation(beside, 0, figure.dpi_scale_trans))


def finish(picture: Picture, background: Executor) -> Drawing:
    """Laid out once for both formats. Left to `savefig`, each would be laid out and then drawn twice."""
    with _styled():
        figure = _paint(picture, DPI)
        canvas = FigureCanvasAgg(figure)
        _layout().execute(figure)
        canvas.draw()
        png = background.submit(_png, np.array(canvas.buffer_rgba()))
        _pin_labels(figure)
        svg = _svg(figure)
    across, down = 100 * figure.get_size_inches()
    boxes = [panel.bbox_relative for panel in figure.subfigs]
    windows = [(across * b.x0, down * (1 - b.y1), across * b.width, down * b.height) for b in boxes]
    return Drawing(png, svg, (across, down), windows)
