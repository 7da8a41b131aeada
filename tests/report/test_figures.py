import io

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from support import blobs

import dimred
from dimred.report.palette import reducer_keys


def test_each_figure_is_a_matplotlib_figure_and_two_files(wine, figures):
    assert " ".join(figures) == (
        "estimates scores loadings confusion roc outliers accuracy planes gram variance separation "
        "learning_curve permutations"
    )
    for name, figure in figures.items():
        assert isinstance(figure, Figure)
        assert (wine / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert b"<svg" in (wine / f"figures/{name}.svg").read_bytes()
    assert figures["gram"]._repr_png_()[0].startswith(b"\x89PNG")


def test_a_figure_saves_as_pdf_and_leaves_matplotlib_as_it_was(hostile):
    stream = io.BytesIO()
    with mpl.rc_context({"font.size": 23}):
        before = mpl.rcParams.copy()
        dimred.load(hostile).figure("confusion").savefig(stream, format="pdf")
        assert dict.items(mpl.rcParams) == dict.items(before)
    assert b"NotoSansKR" in stream.getvalue()


def test_an_unknown_figure_lists_the_known_ones(wine):
    with pytest.raises(ValueError, match="planes"):
        dimred.load(wine).figure("plane")


def test_no_label_is_clipped_or_overlaps(figures, flaws):
    assert {name: found for name, figure in figures.items() if (found := flaws(figure))} == {}


@pytest.mark.parametrize("classes", [2, 11, 40])
def test_long_names_and_many_classes_fit(quick, flaws, classes):
    X, y = blobs(rows=8 * classes + 20, features=20, classes=classes)
    names = [f"A very long and WIDE name, as measured by the first instrument, no. {i}" for i in range(40)]
    study = quick(pd.DataFrame(X, columns=names[:20]), np.array(names)[y], cv="holdout")
    assert [flaws(study.figure(name)) for name in ("scores", "planes", "loadings", "confusion", "roc")] == [
        []
    ] * 5


@pytest.mark.parametrize(("factor", "unit"), [(1e9, "1e+09"), (1e-9, "1e-09")])
def test_scores_of_any_size_fit(quick, flaws, factor, unit):
    X, y = blobs()
    figure = quick(factor * X, y, scaler="none").figure("planes")
    assert figure.axes[0].get_xlabel().endswith(f"in units of {unit}")
    assert flaws(figure) == []


def test_a_reducer_keeps_its_colour(figures):
    pca, lda = (key.colour for key in reducer_keys(["pca", "lda"]).values())
    for name in "estimates", "accuracy", "learning_curve":
        assert {pca, lda} <= {to_hex(line.get_color()) for line in figures[name].axes[0].lines}
    for name in "variance", "separation":
        assert [to_hex(ax.collections[0].get_facecolor()[0]) for ax in figures[name].axes] == [pca, lda]
    for name in "gram", "confusion":
        assert {to_hex(ax.images[0].cmap(1.0)) for ax in figures[name].axes} == {pca, lda}
    keys = reducer_keys(["mine", "lda", "yours", "pls", "pca"])
    assert (keys["pca"].colour, keys["lda"].colour) == (pca, lda)
    assert len({key.colour for key in keys.values()}) == len(keys)


@pytest.mark.parametrize("size", [(6.5, 5), (14, 9)])
@pytest.mark.parametrize("name", ["estimates", "scores", "accuracy", "confusion", "outliers"])
def test_a_figure_survives_resizing_and_a_users_titles(wine, drawn, name, size):
    figure = dimred.load(wine).figure(name)
    figure.set_size_inches(size)
    heading = figure.suptitle("Figure 2", fontsize=16)
    for ax in figure.axes:
        ax.set_title("Mine", fontsize=15)
        ax.xaxis.label.set_fontsize(12)
    labels = dict(drawn(figure))
    assert [
        text for text, box in labels.items() if figure.bbox.count_contains(box.padded(-1).corners()) < 4
    ] == []
    headings = [heading, *figure.legends[0].texts] if figure.legends else [heading]
    for text in headings + [text for ax in figure.axes for text in (ax.title, ax.xaxis.label)]:
        assert not any(labels[text].overlaps(ax.bbox) for ax in figure.axes)
    assert not any(labels[heading].overlaps(labels[ax.title]) for ax in figure.axes)


def test_our_titles_wrap_when_their_figure_narrows(wine, flaws):
    figure = dimred.load(wine).figure("planes")
    figure.set_size_inches(6, 3.2)
    assert flaws(figure) == []


def test_a_users_label_may_be_a_formula(wine, drawn):
    figure = dimred.load(wine).figure("outliers")
    label = figure.axes[0].set_xlabel(r"$\alpha$")
    box = dict(drawn(figure))[label]
    assert box.width < 1.5 * box.height  # one letter


def test_a_legend_wraps_when_its_figure_narrows(wine, drawn):
    figure = dimred.load(wine).figure("roc")
    figure.set_size_inches(4, 4)
    drawn(figure)
    (legend,) = figure.legends
    assert figure.bbox.count_contains(legend.get_window_extent().corners()) == 4
