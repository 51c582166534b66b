"""Tests and intervals over units, against SciPy, statsmodels and simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from explorer.algorithms.inference import significance
from explorer.algorithms.inference.intervals import difference, estimates, interval, log_ratio
from explorer.algorithms.inference.significance import Exposure, Scale
from explorer.algorithms.inference.smoothing import Smoother
from explorer.algorithms.inference.sums import Sums


@pytest.fixture
def random():
    return np.random.default_rng(1)


def plain(values):
    return Sums.of(np.asarray(values, float), np.ones(len(values)))


def one_group(quantity, amounts, sizes):
    return np.ravel(estimates(quantity, Sums.of(amounts, sizes, np.array([0, len(sizes)]))))


def bursty(random, sizes, rate=0.004, shape=0.3):
    return random.poisson(sizes * rate * random.gamma(shape, 1 / shape, np.shape(sizes)))


def test_q_values_are_those_of_statsmodels_and_scipy(random):
    p = np.append(random.random(200) ** 4, [0.5, 0.5, 1])
    q = significance.q_values(np.insert(p, 3, np.nan))
    assert np.isnan(q[3])
    assert np.delete(q, 3) == pytest.approx(multipletests(p, method="fdr_bh")[1])
    assert np.delete(q, 3) == pytest.approx(stats.false_discovery_control(p))


@pytest.mark.parametrize("spreads", [(1, 5), (5, 1)])
def test_t_is_the_smaller_of_welchs_and_the_pooled(random, spreads):
    a, b = random.normal(2, spreads[0], 12), random.normal(0, spreads[1], 90)
    t = min(abs(stats.ttest_ind(a, b, equal_var=same).statistic) for same in (True, False))
    assert significance.t_test(plain(a), plain(b)) == pytest.approx(2 * stats.t.sf(t, 11))


def test_many_items_at_once_have_the_p_of_each_alone(random):
    a, b = random.normal(np.linspace(0, 4, 5000), 1, (20, 5000)), random.normal(0, 1, (20, 5000))
    sides = (
        Sums.of_totals([y.sum(0), (y * y).sum(0), y.sum(0), None], np.ones(20)) for y in (a, b)
    )
    expected = 2 * stats.t.sf(np.abs(stats.ttest_ind(a, b).statistic), 19)
    assert significance.t_test(*sides) == pytest.approx(expected, rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("held", "side"), [((6, 2), "greater"), ((9, 40), "greater"), ((0, 60), "less")]
)
@pytest.mark.parametrize("scale", [1, 10])
def test_the_test_on_holders_is_fishers_or_for_many_units_the_binomial(held, side, scale):
    sizes = 10 * scale, 90 * scale
    a, b = (plain(np.arange(size) < count) for size, count in zip(sizes, held, strict=True))
    p = significance.holders_test(a, b, Exposure.of(*map(np.ones, sizes)), a.value > b.value)
    expected = stats.binomtest(held[0], sum(held), 0.1, side)
    if scale == 1:
        expected = stats.fisher_exact([held, np.subtract(sizes, held)], side)
    assert p == pytest.approx(2 * expected.pvalue)


@pytest.mark.parametrize(
    ("few", "many", "shift"), [(8, 82, 3), (8, 82, 0.7), (30, 60, 1), (3, 5, 0)]
)
def test_the_rank_test_is_scipys_exact_one(random, few, many, shift):
    a, b = np.exp(random.normal(shift, 1, few)), np.exp(random.normal(0, 1, many))
    side = "greater" if a.mean() > b.mean() else "less"
    expected = min(2 * stats.mannwhitneyu(a, b, alternative=side, method="exact").pvalue, 1)
    for order in (slice(None), slice(None, None, -1)):
        sizes = [np.ones(few), np.ones(many)][order]
        found = significance.ranked([a, b][order], sizes, Exposure.of(*sizes))
        assert found == pytest.approx(expected, rel=1e-6, abs=0)


def test_ties_make_no_finding():
    a, b = np.array([1.0, 0, 0, 0, 0]), np.zeros(200)
    sizes = [np.ones(5), np.ones(200)]
    assert significance.ranked([a, b], sizes, Exposure.of(*sizes)) > 0.4


def test_the_curve_follows_a_short_event_and_not_noise(random):
    places, sizes = np.arange(90.0), np.full(90, 5000)
    smoother = Smoother(places, sizes)
    event = smoother.curve("rate", random.poisson(np.where(abs(places - 40) < 4, 30, 0))).value
    assert abs(smoother.points[event.argmax()] - 40) < 2
    assert event[smoother.points < 28].max() == 0
    flat = smoother.curve("rate", random.poisson(30, 90)).value
    assert np.ptp(flat) < 0.25 * flat.mean()


def test_exposure_bounds_the_share_of_holders_at_any_rate(random):
    a, b = np.full(50, 300), random.choice([5, 5000], 200)
    exposure = Exposure.of(a, b)
    for rate in np.geomspace(1e-6, 1, 30):
        in_a, in_b = ((1 - np.exp(-rate * sizes)).sum() for sizes in (a, b))
        assert 1 - exposure.b - 1e-9 <= in_a / (in_a + in_b) <= exposure.a + 1e-9


@pytest.mark.parametrize("length", [100.0, 1600.0])
def test_long_texts_against_short_ones_do_not_differ_for_their_length(random, length):
    sizes = np.full(20, 3000.0), np.full(400, length)
    exposure = Exposure.of(*sizes)
    p = []
    for _ in range(300):
        drawn = [bursty(random, n) for n in sizes]
        a, b = map(Sums.of, drawn, sizes)
        p.append(
            significance.rate_test(a, b, exposure, significance.ranked(drawn, sizes, exposure))
        )
    assert np.mean(np.array(p) < 0.05) < 0.05


def test_a_mean_has_students_interval(random):
    values = random.normal(3, 2, 15)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert one_group("mean", values, np.ones(15))[1:] == pytest.approx(expected)


def test_a_ratio_has_the_cluster_robust_standard_error(random):
    sizes = random.integers(50, 500, 3000)
    counts = bursty(random, sizes, 0.05, 2)
    fit = sm.WLS(counts / sizes, np.ones(len(sizes)), weights=sizes).fit(cov_type="HC1")
    assert one_group("rate", counts, sizes)[1:] == pytest.approx(fit.conf_int()[0], rel=2e-3)


@pytest.mark.parametrize("count", [0, 1, 7, 1000])
def test_counts_that_are_not_bunched_have_the_exact_poisson_interval(count):
    found = interval("rate", np.array([float(count)]), 1.0, 1.0, np.inf, 1.0)
    low = stats.chi2.ppf(0.025, 2 * count) / 2 if count else 0
    assert np.ravel(found)[1:] == pytest.approx(
        [low, stats.chi2.ppf(0.975, 2 * count + 2) / 2], rel=1e-5
    )


@pytest.mark.parametrize("hits", [0, 3, 20, 40])
def test_a_share_of_yes_and_no_has_wilsons_interval_and_newcombes_difference(hits):
    a, b = (np.arange(40) < hits) * 1.0, (np.arange(70) < 9) * 1.0
    assert one_group("share", a, np.ones(40))[1:] == pytest.approx(
        proportion_confint(hits, 40, method="wilson"), abs=1e-9
    )
    expected = confint_proportions_2indep(hits, 40, 9, 70, method="newcomb")
    assert np.ravel(difference("share", plain(a), plain(b)))[1:] == pytest.approx(expected)


def test_a_log_ratio_is_covered_and_is_open_where_a_side_has_none(random):
    sizes, covered = random.integers(100, 900, 120), []
    for _ in range(300):
        _, low, high = log_ratio(
            *(Sums.of(bursty(random, sizes, r), sizes) for r in (0.008, 0.002))
        )
        covered.append(low[0] <= 2 <= high[0])
    assert 0.92 <= np.mean(covered) <= 0.99
    _, low, high = log_ratio(Sums.of(bursty(random, sizes), sizes), Sums.of(0 * sizes, sizes))
    assert low[0] > 2
    assert high[0] == np.inf


def test_a_slope_is_that_of_least_squares_with_the_larger_error(random):
    places, sizes = random.random(4000), random.integers(50, 500, 4000)
    counts = bursty(random, sizes * (1 + places))
    found, p = Scale.of(places, sizes).slope_of(counts)
    model = sm.WLS(counts / sizes, sm.add_constant(places), weights=sizes)
    error = model.fit(cov_type="HC1").bse[1]
    assert found.value == pytest.approx(model.fit().params[1])
    assert 1.96 * error <= found.high - found.value <= 1.1 * 1.96 * error
    assert p < 0.001


def test_the_smoother_is_local_weighted_regression(random):
    places = np.sort(random.random(40))
    sizes, values = random.integers(1, 9, 40), random.normal(np.sin(4 * places), 0.2)
    smoother = Smoother(places, sizes)
    for point, found in zip(
        smoother.points, smoother.curve("mean", values * sizes).value, strict=True
    ):
        apart = np.abs(places - point)
        near = np.maximum(1 - (apart / np.sort(apart)[20]) ** 3, 0) ** 3
        fit = sm.WLS(values, sm.add_constant(places - point), weights=near * sizes).fit()
        assert found == pytest.approx(fit.params[0])


def test_the_band_covers_a_rising_rate(random):
    places, sizes = random.random(300), random.integers(100, 900, 300)
    smoother, covered = Smoother(places, sizes), []
    truth = 0.004 * (1 + smoother.points)
    for _ in range(100):
        _, low, high = smoother.curve("rate", bursty(random, sizes * (1 + places)))
        covered.append((low <= truth) & (truth <= high))
    assert 0.92 <= np.mean(covered) <= 0.99
