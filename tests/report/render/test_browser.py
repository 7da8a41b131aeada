import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image, ImageStat
from support import blobs

from dimred.report.render import standalone

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

WIDEST = "Math.max(...[...document.querySelectorAll('{}')].map(e => e.getBoundingClientRect().right))"


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path_factory):
    """Opens a copy of report.html alone, and then holds it to silence: no message, dialog or request."""
    page, events, opened = browser.new_page(), [], []
    for event in "console", "pageerror":
        page.on(event, lambda message: events.append(str(message)))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda request: request.url.startswith(("data:", "blob:")) or events.append(request.url)
    )

    def open_report(folder, width=1100):
        alone = shutil.copy(folder / "report.html", tmp_path_factory.mktemp("alone"))
        opened.append(Path(alone).as_uri())
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(opened[-1])
        return page

    yield open_report
    page.close()
    assert events == opened


@pytest.fixture(scope="module")
def wide(quick, tmp_path_factory):
    """The folder of a study whose walk-through has matrices of 30 columns."""
    return quick(*blobs(features=30), cv="holdout", walkthrough=True).save(tmp_path_factory.mktemp("wide"))


def download(page, link):
    with page.expect_download() as event:
        link.click()
    return Path(event.value.path())


def named(page, name):
    return download(page, page.locator(f'a[download="{name}"]'))


def hover(page, position):
    """The text shown for a point of the first score plot."""
    page.locator(".explorer .point").nth(position).hover(force=True)
    return page.get_by_role("tooltip").inner_text().splitlines()


def colours(page):
    return (
        page.locator(".explorer .panels > svg")
        .first.locator(".point")
        .evaluate_all("points => points.map(point => point.getAttribute('fill'))")
    )


def test_the_whole_grid_unfolds_and_sorts(visit, wine):
    grid = visit(wine).locator("details", has_text="The whole grid")
    assert not grid.locator("table").is_visible()
    grid.locator("summary").click()
    heading = grid.get_by_role("button", name="Balanced accuracy")
    column = grid.locator(f"td:nth-child({heading.evaluate('e => e.parentNode.cellIndex') + 1})")
    cells = column.all_text_contents()
    scores, blanks = sorted(filter(None, cells), key=float), [""] * cells.count("")
    assert blanks and cells != scores + blanks
    heading.click()
    assert column.all_text_contents() == scores + blanks
    heading.press("Enter")
    assert column.all_text_contents() == scores[::-1] + blanks
    grid.get_by_role("button", name="Reducer").click()
    reducers = grid.locator("td:first-child").all_text_contents()
    assert reducers == sorted(reducers)


def test_names_run_nothing_and_fit_a_phone(visit, hostile, names):
    page = visit(hostile, width=360)
    assert set(names) <= set(page.locator("td").all_text_contents())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    first, second = (panel.bounding_box() for panel in page.locator(".panels > svg").all()[:2])
    assert first["x"] == second["x"] and first["width"] > 300


def test_every_figure_decodes(visit, wine):
    decode = """images => Promise.all(images.map(async image => {
        const copy = new Image();
        copy.src = image.href.baseVal;
        await copy.decode();
        return copy.width;
    }))"""
    widths = visit(wine).locator("image").evaluate_all(decode)
    assert len(widths) == len(list(wine.glob("figures/*.svg"))) and min(widths) > 500


@pytest.mark.parametrize("study", ["wine", "hostile", "wide"])
def test_nothing_runs_off_a_printed_page(visit, study, request):
    page = visit(request.getfixturevalue(study), width=673)  # A4 less the margins
    page.emulate_media(media="print")
    assert page.evaluate(WIDEST.format("table, .panels, pre")) <= 673


def test_print_has_folded_tables_and_every_column_of_a_wide_matrix(visit, wide):
    page = visit(wide, width=673)
    page.emulate_media(media="print")
    covariance = page.locator("figure", has_text="30 x 30 covariance")
    headings = covariance.locator("th:visible").all_text_contents()
    assert [each for each in headings if each != "Feature"] == [str(j) for j in range(1, 31)]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details", has_text="The whole grid").locator("table").is_visible()


@pytest.mark.parametrize("study", ["lab", "hostile"])
def test_each_kind_of_file_downloads_from_the_page_alone(visit, study, request):
    folder = request.getfixturevalue(study)
    page = visit(folder)
    for path in "tables/scores.csv", "tables/loadings.csv", "tables/estimates.tex", "figures/roc.svg":
        assert named(page, Path(path).name).read_bytes() == (folder / path).read_bytes()
    made, saved = Image.open(named(page, "loadings.png")), Image.open(folder / "figures/loadings.png")
    assert made.format == "PNG" and made.size == pytest.approx(saved.size, abs=1)
    assert ImageStat.Stat(made.convert("L")).mean == pytest.approx(
        ImageStat.Stat(saved.convert("L")).mean, abs=2
    )


def test_hovering_names_a_sample_and_rings_its_replicate(visit, lab):
    page = visit(lab)
    page.get_by_label("Reducer", exact=True).select_option("PCA")
    assert hover(page, 20) == ["run20", "class: well", "Group: P10"]
    assert page.locator(".rings circle").count() == 2


def test_a_samples_name_stays_text_on_hover(visit, hostile):
    page = visit(hostile)
    assert hover(page, 5)[0] == "<img src=x onerror=alert(5)> 시료"
    assert page.locator("img").count() == 0
    ElementTree.parse(download(page, page.locator(".controls a", has_text="SVG")))


def test_the_score_plot_is_recoloured_and_its_axes_are_chosen(visit, lab):
    page = visit(lab)
    page.get_by_label("Reducer", exact=True).select_option("PLS-DA")
    assert page.locator(".explorer .panels > svg").count() == 2  # the held-out view is beside it
    assert len(set(colours(page))) == 3  # two classes, and the QCs
    page.get_by_label("Colour", exact=True).select_option("site")
    assert page.locator(".explorer .legend li").all_text_contents() == ["● north", "■ south"]
    assert (
        colours(page)[:80] == [colours(page)[0]] * 28 + [colours(page)[28]] * 52
        and len(set(colours(page))) == 2
    )
    page.get_by_label("Colour", exact=True).select_option("age")
    assert len(set(colours(page))) == 40

    page.get_by_label("Across", exact=True).select_option(index=2)
    across = page.locator(".explorer .point").evaluate_all(
        "all => all.map(p => p.transform.baseVal[0].matrix.e)"
    )
    assert pd.read_csv(lab / "tables/scores.csv")["LV3"].corr(pd.Series(across[:83])) > 0.9999
    assert Image.open(download(page, page.locator(".controls a", has_text="PNG"))).width == 1840


def test_sorting_the_loadings_gives_the_true_top(visit, lab):
    table = visit(lab).locator("details", has_text="Loadings, largest first")
    table.locator("summary").click(position={"x": 20, "y": 10})
    loadings = pd.read_csv(lab / "tables/loadings.csv", index_col=0)
    table.locator("tr[hidden]").first.wait_for(state="attached")
    heading = table.get_by_role("button", name="PC3")
    cells = table.locator(f"tr:visible td:nth-child({heading.evaluate('e => e.parentNode.cellIndex') + 1})")
    for expected in loadings["PC3"].nsmallest(20), loadings["PC3"].nlargest(20):
        heading.click()
        assert cells.all_text_contents() == [f"{value:z.3f}" for value in expected]


def test_swept_decimals_sort_as_numbers(visit, main, tmp_path):
    grid = "data=iris", "scaler=none", "classifier=centroid", "n_components=1", "repeats=1", "reducer=pca"
    main("-m", *grid, "cv=holdout", "test_size=0.5,0.25,0.125", "n_jobs=1", "out=study")
    runs = visit(tmp_path / "study").locator("figure.table").first
    runs.get_by_role("button", name="test_size").click()
    assert runs.locator("td:nth-child(2)").all_text_contents() == ["0.125", "0.25", "0.5"]


def test_a_page_with_too_much_shrinks_and_says_what_it_cut(visit, quick, tmp_path, monkeypatch):
    monkeypatch.setattr(standalone, "LIMIT", 520_000)
    folder = quick(*blobs(rows=9000), cv="holdout").save(tmp_path)
    assert (folder / "report.html").stat().st_size <= 520_000
    assert "<image" not in (folder / "figures/planes.svg").read_text(encoding="utf-8")
    page = visit(folder)
    page.wait_for_selector("image:not([href])", state="detached")
    rows = len(pd.read_csv(named(page, "scores.csv")))
    assert page.locator('a[download="scores.csv"]').text_content() == f"CSV (first {rows:,} rows, rounded)"
    assert len(pd.read_csv(folder / "tables/scores.csv")) == 9000
    for figure in "planes", "accuracy":
        assert ElementTree.parse(named(page, f"{figure}.svg")).getroot().tag.endswith("svg")
        assert Image.open(named(page, f"{figure}.png")).format == "PNG"
