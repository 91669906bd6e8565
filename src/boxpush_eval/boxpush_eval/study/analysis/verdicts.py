"""Sets each claim beside the result."""

import statistics
from typing import Any

from boxpush_eval.results.statistics import Estimate
from boxpush_eval.study.analysis.findings import Findings
from boxpush_eval.study.planning.experiment import ClaimSpec, Experiment

# Noise can never show that two policies are equal: only that they are within this share.
ALIKE = 0.1
AGREES, DISAGREES, UNDECIDED = "agrees", "disagrees", "undecided"


def verdict(relation: str, difference: Estimate, second: float) -> tuple[str, str]:
    """And why, if it is undecided."""
    if difference.margin is None:
        return UNDECIDED, "too few trainings, or no spread"
    low, high = difference.mean - difference.margin, difference.mean + difference.margin
    slack = ALIKE * abs(second)
    agrees, disagrees = {
        "above": (low > 0, high < 0),
        "not-above": (high < slack and low <= 0, low > 0),
        "like": (-slack < low and high < slack, low > 0 or high < 0),
    }[relation]
    if agrees or disagrees:
        return AGREES if agrees else DISAGREES, ""
    return UNDECIDED, "inside the noise"


def judge(claim: ClaimSpec, experiment: Experiment, findings: Findings) -> dict[str, Any]:
    second_robots = claim.second_robots or claim.robots
    evaluation, measure = experiment.evaluation(claim.evaluation), claim.measure
    first = findings.get((experiment.name, claim.first, evaluation, claim.robots))
    second = findings.get((experiment.name, claim.second, evaluation, second_robots))
    row = {"experiment": experiment.name} | claim.model_dump()
    row |= {"second_robots": second_robots, "evaluation": evaluation}
    row |= dict.fromkeys(["first_mean", "second_mean", "difference", "margin", "p"])
    if not (first and second and first.values(measure) and second.values(measure)):
        return row | {"verdict": UNDECIDED, "why": "not run"}
    difference, p = first.minus(second, measure, claim.times)
    means = [statistics.fmean(group.values(measure)) for group in (first, second)]
    outcome, why = verdict(claim.relation, difference, claim.times * means[1])
    row |= {"first_mean": means[0], "second_mean": means[1], "p": p}
    row |= {"difference": difference.mean, "margin": difference.margin}
    return row | {"verdict": outcome, "why": why}
