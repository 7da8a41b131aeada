import json
import re
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from plugins import Broken
from support import ROOT, blobs, run

import dimred
from dimred.errors import InputError
from dimred.report import write_report
from dimred.report.sections.runs import views_of
from dimred.report.sections.sweep import sweep_answer

SECTIONS = [
    "Score plots",
    "Loadings",
    "Mistakes",
    "Classes",
    "Outliers",
    "Accuracy",
    "Decision regions",
    "Geometry",
]


def report_files(folder):
    paths = [*folder.glob("report.*"), *folder.glob("figures/*"), *folder.glob("tables/*")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def test_the_answer_comes_first_and_the_sections_in_order(wine, read):
    page, verdict = read(wine / "report.html"), dimred.load(wine).verdict
    title, shape, headline, explanation, advice = page.texts()[:5]
    assert title == "PCA against LDA on wine"
    assert shape == "178 samples, 13 features and 3 classes; 5-fold cross-validation"
    assert (headline, explanation) == (verdict.headline, verdict.explanation)
    assert advice.startswith("Recommended pipeline:") and "LDA with 2 components" in advice
    assert page.texts("li")[2].startswith(f"Risk of choosing LDA: {100 * verdict.at_risk:.1f} points")
    assert page.texts("li")[3] == "Chance: 33.3% balanced accuracy"
    assert page.texts("h2") == [*SECTIONS, "Learning curves", "Permutation test", "For the paper"]


@pytest.mark.parametrize("study", ["wine", "hostile", "lab"])
def test_html_and_markdown_say_the_same(study, request, read):
    folder = request.getfixturevalue(study)
    assert read(folder / "report.html").texts() == read(folder / "report.md").texts()


def test_the_page_stands_alone_and_offers_every_file(wine):
    html = (wine / "report.html").read_text(encoding="utf-8")
    assert re.findall(r'(?:href|src)="(?!data:|#|\$)([^"]+)"', html) == []
    links = report_files(wine).keys() - {"report.html", "report.md"}
    assert set(re.findall(r'download="([^"]+)"', html)) == {link.split("/")[1] for link in links}
    pictures = re.findall(r"\]\((figures/.+)\)", (wine / "report.md").read_text(encoding="utf-8"))
    assert set(pictures) == {link for link in links if link.endswith(".png")}
    assert len(html) < 1_500_000


def test_tables_hold_the_verdict_unrounded(wine):
    verdict, table = dimred.load(wine).verdict, pd.read_csv(wine / "tables/estimates.csv", index_col=0)
    for name, estimate in verdict.estimates.items():
        row = table.loc[name, ["Estimate (%)", "95% interval low", "95% interval high"]]
        assert list(row / 100) == pytest.approx([estimate, *verdict.intervals[name]], abs=1e-12)


def test_a_redraw_needs_no_data_and_gives_the_same_bytes(hostile, tmp_path):
    copy = shutil.copytree(
        hostile, tmp_path / "copy", ignore=shutil.ignore_patterns("report.*", "figures", "tables")
    )
    (tmp_path / "matplotlibrc").write_text("savefig.bbox: tight\nfont.size: 30\ntext.usetex: True\n")
    table = next(hostile.parent.glob("*.csv"))
    moved = table.rename(tmp_path / "moved")
    done = run(copy, cwd=tmp_path, module="report")
    moved.rename(table)
    assert (done.stdout.strip(), done.stderr) == (str(copy / "report.html"), "")
    assert report_files(copy) == report_files(hostile)


def test_a_linked_folder_is_not_written_through(wine, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "figures").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="is a link"):
        write_report(dimred.load(wine).results, tmp_path)


def test_the_tutorial_shows_each_steps_values(read):
    page = read(dimred.compare(experiment="wine_tutorial", n_jobs=1))
    assert page.texts("h2")[0] == "Step by step"
    assert {"4.84274532", "2.41602459", "1.54845825", "0.36951469", "0.18434927"} <= set(page.texts("td"))
    assert {"0.66162655", "0.33837345", "0.13724218", "50 of 54", "54 of 54"} <= set(page.texts("td"))
    for phrase in "124 training and", "13 x 13 covariance", "W is 13 x 2", "2.38299, 0.45458", "87.3° apart":
        assert phrase in page.text


def test_a_walk_through_skips_what_it_cannot_show(quick, read):
    page = read(quick(reducer=["pca", "kernel_pca"], walkthrough=True))
    assert "For PCA, W is 5 x 2" in page.text and "For kernel PCA, W" not in page.text
    assert "There is no walk-through" in read(quick(*blobs(features=31), walkthrough=True)).text


def test_a_single_reducer_gets_its_estimate_and_no_comparison(quick, read):
    study = quick(reducer="pca")
    page = read(study)
    assert page.texts()[2] == study.verdict.headline
    assert "LDA minus PCA" not in page.text and "We compared" not in page.text


def test_without_a_verdict_nothing_is_called_an_estimate(quick, read):
    page = read(quick(verdict=False))
    assert page.texts()[2] == "Scores without a verdict"
    assert "Mistakes" not in page.texts("h2")
    assert "Recommended" not in page.text and "interval" not in page.text


def test_noise_gets_no_recommendation(quick, read):
    text = read(quick(*blobs(gap=0))).text
    assert "Recommended pipeline" not in text and "do not rely on the predictions" in text
    assert "Recommended" not in text and "recommended setting" not in text and "final pipeline" not in text


def test_failed_and_skipped_candidates_are_named(quick, read):
    notes = read(quick(classifier={"centroid": {}, "broken": Broken()}, n_components=[2, 3])).texts("li")
    assert notes[4] == "4 candidates with classifier broken failed. RuntimeError: broken on purpose"
    assert notes[-1].startswith("2 candidates with reducer lda were skipped.")


def test_a_stored_study_in_which_nothing_ran_claims_no_scores(read, tmp_path):
    """0.2.0 stored such a study, where `compare` now raises."""
    study = dimred.load(ROOT / "tests/store/scikit_learn_1_9/version_2_no_candidate")
    write_report(study.results, tmp_path)
    page = read(tmp_path / "report.html")
    assert page.texts()[2] == "No candidate ran"
    assert "were scored" not in page.text and "details" not in page.tags


def test_several_data_sets_get_an_overview_and_a_chapter_each(quick, read):
    study = quick(["iris", "wine"])
    page = read(study)
    assert page.texts("h2") == ["iris", "wine", "For the paper"]
    assert page.texts("h3")[:-4] == SECTIONS * 2
    assert "The mean rank across data sets" in page.text
    assert {"runs", "run0_planes", "run1_planes"} <= set(study.figures())


def test_a_sweep_over_seeds_keeps_its_runs_apart(read, main, tmp_path):
    main(
        "-m", "data=iris", "seed=0,1", "n_components=1", "repeats=1", "n_jobs=1", "report=false", "out=study"
    )
    page = read(dimred.load(tmp_path / "study"))
    assert page.texts("h2") == ["iris, seed=0", "iris, seed=1", "For the paper"]
    assert "not independent evidence" in page.text
    assert json.loads((tmp_path / "study/study.json").read_text())["command"] in page.texts("pre")


@pytest.mark.parametrize(
    ("outcomes", "headline"),
    [
        ("lda undecided undecided", "No clear winner in 2 of 3 data sets"),
        ("lda lda pca", "LDA is better in 2 and PCA is better in 1 of 3 data sets"),
        ("equivalent equivalent equivalent", "PCA and LDA are equivalent in all 3 data sets"),
    ],
)
def test_a_sweeps_headline_is_what_most_runs_found(wine, outcomes, headline):
    (one,) = views_of(dimred.load(wine).results)
    runs = [
        replace(one, verdict=replace(one.verdict, outcome=outcome, choice=None))
        for outcome in outcomes.split()
    ]
    assert sweep_answer(runs).headline == headline


def test_a_grid_of_thousands_stays_readable(quick, read):
    scalers = ["none", "standard", "minmax", "robust", "pareto"]
    reducers = {f"pca{i}": dimred.EigenPCA() for i in range(7)}
    study = quick(
        *blobs(features=30),
        scaler=scalers,
        reducer=reducers,
        classifier=["centroid", "naive_bayes"],
        n_components=list(range(1, 31)),
        cv="holdout",
        verdict=False,
    )
    assert len(study.figure("accuracy").axes) == len(scalers)
    page = read(study)
    assert "at 9 of the 30 counts, for each reducer's 3 highest-scoring pipelines" in page.text
    assert "The whole grid, 2,100 candidates." in page.texts("summary")


def test_a_notebook_shows_the_verdict_and_its_table(wine):
    study = dimred.load(wine)
    html = study._repr_html_()
    assert study.verdict.explanation in html and f"{100 * study.verdict.estimates['lda']:.1f}</td>" in html
    assert "<script" not in html and "href" not in html
    rules = re.findall(r"^(.+?) \{", html, re.MULTILINE)
    assert rules and all(rule.startswith(".dimred") for rule in rules)


def test_a_sweep_in_which_all_runs_choose_alike_says_so(wine):
    assert (
        sweep_answer(views_of(dimred.load(wine).results) * 3).headline
        == "LDA is the choice in all 3 data sets"
    )


@pytest.mark.parametrize("study", ["wine", "lab"])
def test_the_words_are_plain(study, request, read):
    text = read(request.getfixturevalue(study) / "report.md").text
    assert (
        re.findall(r"\b(?:less|contest|cells?|of pca|of lda|in Sw|score r|Times the limit|Chosen in)\b", text)
        == []
    )


@pytest.mark.usefixtures("stub_figure_rendering")
def test_the_walk_through_has_ldas_scatter_matrices(quick, tmp_path):
    folder = quick(scaler="none", cv="holdout", walkthrough=True).save(tmp_path)
    within, between, covariance = (
        pd.read_csv(folder / f"tables/step_{name}.csv", index_col=0).to_numpy()
        for name in ("within_scatter", "between_scatter", "covariance")
    )
    assert within + between == pytest.approx(62 * covariance)


def test_tuned_values_are_columns_of_the_tables(quick, read):
    page = read(quick(classifier="knn", tune={"classifier.knn.n_neighbors": [1, 7]}))
    assert page.texts("th").count("classifier.knn.n_neighbors") == 3  # the estimates, and both grids


def test_a_version_1_study_redraws_without_what_it_never_stored(tmp_path, read):
    folder = shutil.copytree(ROOT / "tests/store/version_1", tmp_path / "study")
    study = dimred.load(folder)
    write_report(study.results, folder)
    old = {
        "estimates",
        "accuracy",
        "planes",
        "gram",
        "variance",
        "separation",
        "loadings",
        "confusion",
        "outliers",
    }
    assert {path.stem for path in folder.glob("figures/*.png")} == old | {"learning_curve", "permutations"}
    text = read(folder / "report.html").text
    assert study.verdict.explanation in text and "within one standard error" in text and "Bayle" not in text
