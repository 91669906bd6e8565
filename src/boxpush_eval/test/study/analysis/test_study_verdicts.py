import csv

import pytest
from scipy import stats

from boxpush_eval.results.statistics import Estimate
from boxpush_eval.study.analysis.verdicts import verdict
from boxpush_eval.study.planning.budgets import BUDGETS
from boxpush_eval.study.planning.loading import load_experiments
from boxpush_eval.study.planning.plan import Choices
from boxpush_eval.study.storage.store import Store
from boxpush_eval.study.study import Study
from studies import fill, write_experiment


def judged(folder, rates, text="a beats b", **changes):
    """`rates` has each policy's boxes a minute for each training seed. Its runs differ little."""
    policies = {
        name: {"data": {"alone": 90 + number}, "seeds": len(each), "label": r"$\nosuch$"}
        for number, (name, each) in enumerate(rates.items())
    }
    file = write_experiment(
        folder,
        policies=policies,
        evaluations={"short": {"steady": True, "seconds": 60, "robots": 2, "runs": 21}},
        claims=[{"text": text, "first": "a", "second": "b", "robots": 2}],
        **changes,
    )
    study = Study(load_experiments([file]), Choices(BUDGETS["cpu"]), Store(folder / "out"))

    def delivered(job):
        return rates[job.name][job.training.seed] + job.scenario.seed % 3 - 1

    fill(study.store, study.plan.runs, delivered)
    return study.report().document["claims"][0]


def test_many_runs_do_not_make_up_for_the_luck_of_training(tmp_path):
    rates = {"a": [44, 36, 43], "b": [40, 33, 38]}

    claim = judged(tmp_path, rates)

    assert claim["p"] == pytest.approx(stats.ttest_ind(*rates.values(), equal_var=False).pvalue)
    assert (claim["difference"], claim["verdict"]) == (4, "undecided")
    assert claim["why"] == "inside the noise"


def test_policies_trained_once_borrow_the_spread_of_those_trained_more_often(tmp_path):
    claim = judged(tmp_path, {"a": [20], "b": [40], "c": [29, 30, 31], "d": [7, 10, 13]})

    assert claim["margin"] == pytest.approx(stats.t.ppf(0.975, 4) * (2 * 5) ** 0.5)
    assert claim["verdict"] == "disagrees"


def test_a_verdict_does_not_depend_on_which_other_experiments_are_named(tmp_path):
    store = Store(tmp_path / "out")

    def claims(*names):
        study = Study(load_experiments(names), Choices(BUDGETS["cpu"]), store)
        fill(store, study.plan.runs, lambda job: 3 + job.training.seed**2 + len(job.name))
        return [
            each for each in study.report().document["claims"] if each["experiment"] == names[0]
        ]

    together = claims("ablation", "no-static")

    assert claims("ablation") == together
    assert all(claim["margin"] for claim in together)


def test_with_no_policy_trained_twice_nothing_is_decided(tmp_path):
    claim = judged(tmp_path, {"a": [50], "b": [5]})

    assert (claim["difference"], claim["margin"], claim["verdict"]) == (45, None, "undecided")


def test_every_kind_of_panel_is_drawn_and_the_users_text_stays_text(tmp_path):
    panels = [{"kind": kind} for kind in ("fleet", "progress", "entropy")] + [{"marks": {"a": "b"}}]

    judged(tmp_path, {"a": [30, 31], "b": [10]}, text="=1+1", panels=panels)

    assert (tmp_path / "out/report/mine.png").stat().st_size > 10_000
    with (tmp_path / "out/report/mine-claims.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["text"] == "'=1+1"


@pytest.mark.parametrize(
    ("difference", "margin", "above", "not_above", "like"),
    [
        (20, 5, "agrees", "disagrees", "disagrees"),
        (-20, 5, "disagrees", "agrees", "disagrees"),
        (1, 5, "undecided", "agrees", "agrees"),
        (4, 1, "agrees", "disagrees", "agrees"),
        (1, 30, "undecided", "undecided", "undecided"),
    ],
)
def test_wide_noise_never_counts_as_agreement(difference, margin, above, not_above, like):
    relations = "above", "not-above", "like"
    found = [verdict(relation, Estimate(difference, margin), 100)[0] for relation in relations]

    assert found == [above, not_above, like]
