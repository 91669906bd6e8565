"""Confidence intervals and Welch's test."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    mean: float
    margin: float | None  # half the confidence interval; None where it cannot be told


class Difference(NamedTuple):
    estimate: Estimate
    p: float | None


def estimate(values: Sequence[float]) -> Estimate:
    """The mean, with Student's interval."""
    if len(values) < 2:
        return Estimate(values[0], None)
    return Estimate(float(np.mean(values)), margin(stats.sem(values), len(values) - 1))


def welch(first: Sequence[float], second: Sequence[float]) -> Difference:
    """The first mean less the second. The test needs two values of each, and some spread."""
    difference = float(np.mean(first) - np.mean(second))
    if min(len(first), len(second)) < 2 or np.ptp(first) == np.ptp(second) == 0:
        return Difference(Estimate(difference, None), None)
    variances = [float(np.var(side, ddof=1)) / len(side) for side in (first, second)]
    error = math.sqrt(sum(variances))
    freedom = error**4 / (
        variances[0] ** 2 / (len(first) - 1) + variances[1] ** 2 / (len(second) - 1)
    )
    p = 2 * stats.t.sf(abs(difference) / error, freedom)
    return Difference(Estimate(difference, margin(error, freedom)), float(p))


def margin(standard_error: float, freedom: float) -> float:
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, freedom) * standard_error)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusts for the number of tests: among many, some look significant by chance."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = -math.inf
    for rank, (p, index) in enumerate(ranked):
        highest = max(highest, min(1.0, p * (len(ranked) - rank)))
        adjusted[index] = highest
    return adjusted
