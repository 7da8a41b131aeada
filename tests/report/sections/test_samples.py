"""Samples are named, and so are their groups and batches."""

import pandas as pd
import pytest

import dimred


def test_a_mislabelled_subject_leads_the_mistakes_with_both_replicates(lab):
    table = pd.read_csv(lab / "tables/misclassified.csv")
    top = table.head(2)
    assert set(top["Sample"]) == {"run14", "run15"}
    assert top[["Group", "True class", "Taken for"]].values.tolist() == [["P7", "well", "ill"]] * 2
    assert top["Wrong, of 2 repeats"].tolist() == [2, 2] and (top["Confidence (%)"] > 50).all()


@pytest.mark.usefixtures("stub_figure_rendering")
def test_a_groups_mistakes_are_listed_together(quick, tmp_path):
    study = quick(groups=[f"g{i % 30}" for i in range(90)], reducer="pca", n_components=1, repeats=3)
    groups = pd.read_csv(study.save(tmp_path) / "tables/misclassified.csv")["Group"]
    assert (groups != groups.shift()).sum() == groups.nunique() < len(groups)


def test_an_outlier_has_its_name_and_its_group(lab, read):
    assert pd.read_csv(lab / "tables/outliers.csv").loc[0, ["Sample", "Group"]].tolist() == ["run20", "P10"]
    assert "“run20” (group P10)" in read(lab / "report.md").text


def test_batches_groups_and_classes_have_the_verdicts_figures(lab):
    verdict = dimred.load(lab).verdict
    within, groups, auc = (
        pd.read_csv(lab / f"tables/{n}.csv", index_col=0) for n in ("within_batch", "by_group", "auc")
    )
    for name in "pca", "lda", "pls":
        assert within.loc[name, "Within batches (%)"] == pytest.approx(100 * verdict.within_batch[name])
        assert groups.loc[name, "By group (%)"] == pytest.approx(100 * verdict.by_group[name].estimate)
        assert auc.loc[name, "Sensitivity (%)"] == pytest.approx(100 * verdict.sensitivity[name].estimate)
    assert pd.read_csv(lab / "tables/batches.csv", index_col=0).loc["plate 0"].tolist() == [8, 12]
