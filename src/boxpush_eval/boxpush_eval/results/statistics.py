"""Confidence intervals and Welch's test."""

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy  # Its parts load on first use, and a single run needs none.

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    mean: float
    margin: float | None  # half the confidence interval; None where it cannot be told

    def __format__(self, form: str) -> str:
        """The one meaning of ± in all that boxpush prints."""
        margin = "" if self.margin is None else f" ± {self.margin:{form.lstrip('+')}}"
        return f"{self.mean:{form}}{margin}"


class Difference(NamedTuple):
    estimate: Estimate
    p: float | None


class Spread(NamedTuple):
    """A variance, and the degrees of freedom with which it is known."""

    variance: float
    freedom: float


def estimate(values: Sequence[float], spread: Spread | None = None) -> Estimate:
    """The mean, with Student's interval. By default the spread is that of the values."""
    mean, spread = float(np.mean(values)), spread or pooled([values])
    if spread is None:
        return Estimate(mean, None)
    return Estimate(mean, _margin(math.sqrt(spread.variance / len(values)), spread.freedom))


def pooled(samples: Sequence[Sequence[float]]) -> Spread | None:
    """The spread within samples whose means may differ. None if no sample has two values."""
    several = [values for values in samples if len(values) > 1]
    freedom = sum(len(values) - 1 for values in several)
    squares = sum(float(np.var(values)) * len(values) for values in several)
    return Spread(squares / freedom, freedom) if freedom else None


def welch(first: Sequence[float], second: Sequence[float]) -> Difference:
    """The first mean less the second. The test needs two values of each, and some spread."""
    difference = float(np.mean(first) - np.mean(second))
    if min(len(first), len(second)) < 2 or np.ptp(first) == np.ptp(second) == 0:
        return Difference(Estimate(difference, None), None)
    # SciPy warns of a side whose values are all the same, which whole counts often are.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        test = scipy.stats.ttest_ind(first, second, equal_var=False)
    margin = float(test.confidence_interval(CONFIDENCE).high) - difference
    return Difference(Estimate(difference, margin), float(test.pvalue))


def with_known_spreads(difference: float, first: Spread, second: Spread) -> Difference:
    """Tests a difference of two means, given the variance of each from other samples.

    SciPy's test cannot do this: it takes the degrees of freedom from the samples' own sizes.
    """
    if not (variance := first.variance + second.variance):
        return Difference(Estimate(difference, None), None)
    freedom = variance**2 / sum(each.variance**2 / each.freedom for each in (first, second))
    # Satterthwaite takes the two spreads for independent, but they may share their samples.
    freedom = min(freedom, max(first.freedom, second.freedom))
    p = float(2 * scipy.stats.t.sf(abs(difference) / math.sqrt(variance), freedom))
    return Difference(Estimate(difference, _margin(math.sqrt(variance), freedom)), p)


def _margin(standard_error: float, freedom: float) -> float:
    return float(scipy.special.stdtrit(freedom, (1 + CONFIDENCE) / 2) * standard_error)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusts for the number of tests: among many, some look significant by chance."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = -math.inf
    for rank, (p, index) in enumerate(ranked):
        highest = max(highest, min(1.0, p * (len(ranked) - rank)))
        adjusted[index] = highest
    return adjusted
