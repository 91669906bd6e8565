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
    quantile = stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1)
    return Estimate(float(np.mean(values)), float(quantile * stats.sem(values)))


def welch(first: Sequence[float], second: Sequence[float]) -> Difference:
    """The first mean less the second. The test needs two values of each, and some spread."""
    difference = float(np.mean(first) - np.mean(second))
    if min(len(first), len(second)) < 2 or np.ptp(first) == np.ptp(second) == 0:
        return Difference(Estimate(difference, None), None)
    test = stats.ttest_ind(first, second, equal_var=False)
    low, high = test.confidence_interval(CONFIDENCE)
    return Difference(Estimate(difference, float(high - low) / 2), float(test.pvalue))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusts for the number of tests: among many, some look significant by chance."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = -math.inf
    for rank, (p, index) in enumerate(ranked):
        highest = max(highest, min(1.0, p * (len(ranked) - rank)))
        adjusted[index] = highest
    return adjusted
