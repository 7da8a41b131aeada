import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from dimred.inference.decision import decide, units_needed
from dimred.inference.influence import held_out_score
from dimred.inference.intervals import Evidence, holm, nadeau_bengio_p
from dimred.inference.metrics import score
from dimred.inference.selection import Ranking
from dimred.inference.verdict import Difference


def accuracy(hits):
    """Of rows that are right (1) or wrong (0), in one repeat or several."""
    hits = np.atleast_2d(hits)
    return held_out_score("accuracy", np.ones(hits.shape[1], int), hits, None)


def over(units):
    """Cross-validation with one repeat."""
    return Evidence(units, units[None] % 5)


def over_rows(rows):
    return over(np.arange(rows))


def test_with_one_repeat_the_difference_is_a_paired_t_test_with_a_larger_variance():
    first, second = np.random.default_rng(0).random((2, 80)) < [[0.6], [0.7]]
    gaps = second * 1.0 - first
    error = stats.sem(gaps) * np.sqrt(1.4)
    result = over_rows(80).compare(accuracy(first), accuracy(second))
    assert result.interval == pytest.approx(stats.t.interval(0.95, 79, gaps.mean(), error))
    assert result.p_value == pytest.approx(2 * stats.t.sf(gaps.mean() / error, 79))


def test_fits_that_fail_for_a_whole_fold_widen_the_interval_by_their_variance():
    rng, repeats, rows = np.random.default_rng(0), 400, 1000
    folds = rng.permuted(np.tile(np.arange(rows) % 5, (repeats, 1)), axis=1)
    quality = rng.choice([0.4, 0.9], (repeats, 5))
    hits = rng.random((repeats, rows)) < np.take_along_axis(quality, folds, axis=1)
    low, high = Evidence(np.arange(rows), folds).compare(accuracy(0 * hits), accuracy(hits)).interval
    assert (high - low) / 2 == pytest.approx(1.96 * np.sqrt(0.4 * quality.var() / 5), rel=0.03)


def test_copies_of_a_row_in_its_group_add_nothing():
    first, second = np.random.default_rng(0).integers(2, size=(2, 40))
    alone = over_rows(40).compare(accuracy(first), accuracy(second))
    copied = over(np.arange(200) // 5).compare(accuracy(first.repeat(5)), accuracy(second.repeat(5)))
    assert copied.interval == pytest.approx(alone.interval)


def test_f1_variance_falls_in_proportion_to_the_rows():
    """Also where a class's count, squared, exceeds 32 bits."""
    y, predicted = np.random.default_rng(0).integers(2, size=(2, 100))
    small, large = (
        np.square(
            held_out_score("f1_macro", y.repeat(copies), predicted.repeat(copies)[None], None).influence
        ).sum()
        for copies in (1, 1000)
    )
    assert 1000 * large == pytest.approx(small)


@pytest.mark.parametrize("metric", ["f1_macro", "roc_auc"])
def test_influences_give_the_bootstraps_standard_error(metric):
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], [150, 100, 50])
    scores = rng.dirichlet([1, 1, 1], 300) + 0.3 * np.eye(3)[y]
    scores /= scores.sum(axis=1, keepdims=True)

    def reference(rows):
        if metric == "roc_auc":
            return roc_auc_score(y[rows], scores[rows], multi_class="ovr")
        return f1_score(y[rows], scores[rows].argmax(axis=1), average="macro")

    ours = held_out_score(metric, y, scores.argmax(axis=1)[None], scores[None])
    by_class = [np.flatnonzero(y == k) for k in range(3)]
    resampled = [reference(np.concatenate([rng.choice(r, len(r)) for r in by_class])) for _ in range(300)]
    assert ours.value == pytest.approx(reference(np.arange(300)))
    assert np.linalg.norm(ours.influence) == pytest.approx(np.std(resampled), rel=0.12)


def test_the_corrected_t_test():
    gaps = np.array([1, 0, 3, 0, 2, 1]) / 20
    error = np.sqrt((1 / 6 + 0.5) * gaps.var(ddof=1))
    assert nadeau_bengio_p(gaps, 0.5) == pytest.approx(2 * stats.t.sf(gaps.mean() / error, 5))


@pytest.mark.parametrize(("lost", "won"), [(0, 4), (3, 12), (9, 9), (20, 5), (0, 0)])
def test_one_split_is_mcnemars_test_and_its_interval_agrees(lost, won):
    first, second = [1] * lost + [0] * won + [1] * 40, [0] * lost + [1] * won + [1] * 40
    result = Evidence(np.arange(len(first)), None).compare(accuracy(first), accuracy(second))
    assert result.p_value == pytest.approx(stats.binomtest(won, lost + won).pvalue if won else 1, abs=0.006)
    assert result.difference == pytest.approx((won - lost) / len(first))
    assert (result.interval[0] <= 0 <= result.interval[1]) == (result.p_value >= 0.05)


def test_a_perfect_score_gets_wilsons_interval_over_units():
    expected = stats.binomtest(500, 500).proportion_ci(method="wilson")
    assert over_rows(500).estimate(accuracy([1] * 500)).interval == pytest.approx(expected, abs=1e-4)
    assert over(np.arange(500) % 4).estimate(accuracy([1] * 500)).interval[0] < 0.5


@pytest.mark.parametrize(("units", "outcome"), [(20, "undecided"), (1000, "equivalent")])
def test_sides_that_never_disagree_are_equivalent_only_on_enough_units(units, outcome):
    same = accuracy([1] * 1000)
    gap = over(np.arange(1000) % units).compare(same, same)
    assert gap.interval == pytest.approx((-3 / units, 3 / units))
    assert decide(gap, 0.02).outcome == outcome


@pytest.mark.parametrize(
    ("gap", "expected"),
    [
        (Difference(0.05, (0.01, 0.09), 0.02), ("lda", "lda", 0)),
        (Difference(-0.05, (-0.09, -0.01), 0.02), ("pca", "pca", 0)),
        (Difference(0.002, (0.001, 0.003), 0.001), ("equivalent", "lda", 0)),
        (Difference(0.01, (-0.01, 0.03), 0.3), ("undecided", "lda", 0.01)),
        (Difference(-0.02, (-0.08, 0.04), 0.5), ("undecided", "pca", 0.04)),
    ],
)
def test_decisions(gap, expected):
    decision = decide(gap, margin=0.02)
    assert (decision.outcome, decision.choice, decision.at_risk) == expected


def test_halving_an_interval_takes_four_times_the_units():
    assert units_needed(decide(Difference(0.01, (-0.05, 0.07), 0.7), 0.02), 0.02, 99) == 400
    assert units_needed(decide(Difference(0.01, (-0.01, 0.03), 0.3), 0.02), 0.02, 99) is None


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_the_best_candidate_wins_and_a_tie_goes_to_fewer_components():
    scores, widths = np.tile([0.7, 0.9, 0.9, 0.89], (4, 1)), np.tile([1, 5, 3, 2], (4, 1))
    assert Ranking(scores, widths).best(np.arange(4)) == 2
    assert Ranking(scores, widths).fewest_components(np.arange(4), level=0.88) == 2
    assert Ranking(scores, 0 * widths).best(np.arange(4)) is None


def test_an_unknown_metric_is_not_scored_as_another():
    with pytest.raises(ValueError, match="kappa"):
        score(np.ones((3, 2)), "kappa")
