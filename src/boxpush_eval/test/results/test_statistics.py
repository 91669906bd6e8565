import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_eval.results.statistics import Spread, estimate, holm, welch, with_known_spreads


def test_the_interval_is_students():
    # Deviation 2, three values, and t = 4.303 for two degrees of freedom.
    assert estimate([10, 12, 14]) == pytest.approx((12, 4.303 * 2 / 3**0.5), abs=1e-3)
    assert estimate([7]) == (7, None)


def test_welchs_test_does_not_pool_the_variances():
    # With one side constant, there are 2 degrees of freedom, where p has a closed form.
    t = 8 / (2 / 3**0.5)

    difference, p = welch([10, 12, 14], [4, 4, 4, 4, 4])

    assert difference.mean == 8
    assert p == pytest.approx(1 - t / (2 + t**2) ** 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_known_spreads_that_are_the_samples_own_give_welchs_test(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(30, 5, 3), rng.normal(27, 1, 9 + seed)
    spreads = (Spread(side.var(ddof=1) / len(side), len(side) - 1) for side in (first, second))

    found = with_known_spreads(first.mean() - second.mean(), *spreads)

    assert found.p == pytest.approx(welch(first, second).p)
    assert found.estimate == pytest.approx(welch(first, second).estimate)


@pytest.mark.parametrize("sides", [([1], [2, 3]), ([0, 0], [5, 5])])
def test_no_p_is_invented(sides):
    assert welch(*sides).p is None


def test_holm_by_hand():
    assert holm([0.04, None, 0.01, 0.03]) == [pytest.approx(0.06), None, 0.03, pytest.approx(0.06)]


@given(st.lists(st.floats(0, 1), max_size=12))
def test_holm_lies_between_no_adjustment_and_bonferronis(p_values):
    for p, adjusted in zip(p_values, holm(p_values), strict=True):
        assert p <= adjusted <= min(1, p * len(p_values))
