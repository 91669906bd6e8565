import shutil
from collections import Counter

import pytest

from boxpush_core.errors import UserError
from boxpush_eval.study import EXPERIMENTS, PAPER
from boxpush_eval.study.planning.budgets import BUDGETS
from boxpush_eval.study.planning.loading import load_experiments
from boxpush_eval.study.storage.store import Store
from boxpush_training.recipe import load_recipe
from programs import ROOT
from studies import planned, write_experiment


def trainings(plan, seed=0):
    found = (job.training for job in plan.runs)
    return {each.name: each for each in found if each and each.seed == seed}


def mix(training):
    kinds = Counter()
    for dataset, count in training.data:
        kinds[dataset.kind] += count
    return [kinds[kind] for kind in ("single", "static", "dynamic", "recovery")]


@pytest.fixture(scope="module")
def paper():
    return planned(*PAPER)


@pytest.mark.parametrize(
    ("policy", "samples"),
    [
        ("static", [6000, 12000, 0, 2000]),
        ("dynamic", [6000, 0, 12000, 2000]),
        ("mixed", [6000, 6000, 6000, 2000]),
        ("static-60k", [18000, 36000, 0, 6000]),
        ("single", [15000, 0, 0, 5000]),
        ("colour-mixed", [4500, 4500, 4500, 1500]),
    ],
)
def test_policies_have_the_papers_samples(paper, policy, samples):
    assert mix(trainings(paper)[policy]) == samples


def test_policies_have_the_papers_losses_and_peers(paper):
    found = trainings(paper)
    losses = {name: training.recipe.loss for name, training in found.items()}

    assert losses["static"].world == 0 < losses["static-world"].world
    assert losses["negative-routing"].routing == -losses["static"].routing < 0
    starts = [losses[name].world_start for name in ("dynamic-world", "dynamic-world-60k")]
    assert starts == pytest.approx([10 / 30, 3 / 30])
    assert found["dynamic"].data[1][0].policies["model"].id == found["static"].id
    assert found["fine-tuned"].start_from.id == found["static"].id


def test_what_experiments_share_is_made_once_and_before_it_is_needed(paper, tmp_path):
    jobs = Store(tmp_path).left(paper.runs)

    places = {job.id: place for place, job in enumerate(jobs)}
    assert len(places) == len(jobs)
    assert all(places[needed.id] < places[job.id] for job in jobs for needed in job.needs)
    names = Counter((job.noun, job.name) for job in jobs)
    assert (names["dataset", "static"], names["model", "static"]) == (1, 3)
    assert names["model", "experts-2"] == names["run", "experts-2"] == 0


def test_three_experiments_have_three_trainings_and_all_have_five_runs(paper):
    for cell in paper.cells:
        assert all(len(runs) >= 5 for runs in cell.replicates)
        if cell.experiment in ("datasets", "operator-view", "experts"):
            assert len(cell.replicates) == (3 if cell.replicates[0][0].training else 1)


@pytest.mark.parametrize("budget", BUDGETS)
def test_every_shipped_claim_is_about_runs_that_are_planned(budget):
    names = [path.stem for path in EXPERIMENTS.glob("*.yaml")]
    cells = {cell[:4] for cell in planned(*names, budget=budget).cells}

    for experiment in load_experiments(PAPER):
        for claim in experiment.claims:
            evaluation = experiment.evaluation(claim.evaluation)
            assert (experiment.name, claim.first, evaluation, claim.robots) in cells
            robots = claim.second_robots or claim.robots
            assert (experiment.name, claim.second, evaluation, robots) in cells


def test_a_named_recipe_is_not_shrunk_and_the_papers_waits_for_its_budget():
    on_cpu, in_full = (trainings(planned("encoders", budget=each)) for each in ("cpu", "paper"))

    assert on_cpu["static-mobilenet"].recipe.training == load_recipe("mobilenet").training
    assert "static-paper" not in on_cpu
    assert in_full["static"].id == in_full["static-paper"].id


def run_ids(folder, **changes):
    return {job.id for job in planned(write_experiment(folder, **changes)).runs}


def test_names_labels_and_spelt_out_defaults_change_no_job(tmp_path):
    shutil.copy(ROOT / "src/boxpush_core/boxpush_core/arenas/collection.yaml", tmp_path / "a.yaml")
    renamed = {
        "task": "a.yaml",
        "datasets": {"solo": {"kind": "single", "samples": 100, "robots": 7, "view": "onboard"}},
        "policies": {
            "other": {"data": {"solo": 100}, "label": "x", "recipe": {"network": {"experts": 2}}}
        },
    }

    assert run_ids(tmp_path, **renamed) == run_ids(tmp_path)


@pytest.mark.parametrize(
    "change",
    [
        {"task": "colour"},
        {"datasets": {"alone": {"kind": "single", "samples": 101}}},
        {"datasets": {"alone": {"kind": "single", "samples": 100, "view": "direct"}}},
        {"datasets": {"alone": {"kind": "single", "samples": 100, "seed": 1}}},
        {"policies": {"plain": {"data": {"alone": 99}}}},
        {"policies": {"plain": {"data": "alone", "base": "compact"}}},
        {"policies": {"plain": {"data": "alone", "scale": {"training": {"learning_rate": 2}}}}},
        {"evaluations": {"short": {"steady": True, "seconds": 61, "robots": 2}}},
        {"evaluations": {"short": {"seconds": 60, "robots": 2}}},
        {"evaluations": {"short": {"steady": True, "seconds": 60, "robots": 2, "first_seed": 0}}},
    ],
)
def test_whatever_could_change_a_result_makes_a_new_job(tmp_path, change):
    assert run_ids(tmp_path, **change).isdisjoint(run_ids(tmp_path))


def test_a_dataset_that_names_a_policy_is_collected_for_each_training_seed(tmp_path):
    file = write_experiment(
        tmp_path,
        seeds=2,
        datasets={
            "alone": {"kind": "single", "samples": 100},
            "taught": {"kind": "single", "samples": 50, "pupil": "plain"},
        },
        policies={"plain": {"data": "alone"}, "second": {"data": ["alone", "taught"]}},
    )

    by_seed = [trainings(planned(file), seed) for seed in (0, 1)]

    assert len({each["second"].data[0][0].id for each in by_seed}) == 1
    for each in by_seed:
        assert each["second"].data[1][0].policies["pupil"].id == each["plain"].id


def test_a_policy_has_its_own_seeds_runs_fleets_and_evaluations(tmp_path):
    own = {"data": "alone", "seeds": 2, "runs": 3, "robots": [1, 40], "evaluations": "long"}
    file = write_experiment(
        tmp_path,
        policies={"own": own, "blind": {"driver": "random"}},
        evaluations={"short": {"runs": 1}, "long": {"steady": True, "first_seed": 7}},
    )

    cells = planned(file, only=["own"]).cells

    assert [cell[1:4] for cell in cells] == [("own", "long", 1), ("own", "long", 40)]
    assert [[job.scenario.seed for job in runs] for runs in cells[0].replicates] == [[7, 8, 9]] * 2
    assert [len(cell.replicates) for cell in planned(file, seeds=4).cells] == [4, 4, 1, 1]


SINGLE = {"kind": "single", "samples": 100}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"policies": {"plain": {"data": "alon"}}}, "no dataset 'alon': did you mean 'alone'"),
        ({"policies": {"plain": {"data": {"alone": 101}}}}, "takes 101 samples of 'alone'"),
        ({"policies": {"plain": {"like": "plain"}}}, "circle"),
        ({"policies": {"plain": {}}}, "give it 'data'"),
        ({"policies": {"=sum": {"data": "alone"}}}, "letters, digits"),
        ({"policies": {"plain": {"data": "alone", "driver": "random"}}}, "not trained"),
        ({"policies": {"p": {"data": "alone", "recipe": {"loss": {"wrld": 0}}}}}, "'world'"),
        ({"policies": {"p": {"data": "alone", "scale": {"loss": {"extra": 2}}}}}, "no number"),
        ({"datasets": {"alone": SINGLE | {"pupil": "plain"}}}, "needs itself"),
        ({"datasets": {"alone": SINGLE | {"kind": "dynamic"}}}, "give 'model'"),
        ({"datasets": {"alone": SINGLE | {"veiw": "direct"}}}, "did you mean 'view'"),
        ({"datasets": {"alone": SINGLE | {"rules": "traffic", "view": "direct"}}}, "by camera"),
        (
            {"policies": {"p": {"data": "alone", "recipe": {"network": {"encoder": "x"}}}}},
            "compact",
        ),
        ({"uses": "mine.yaml"}, "uses itself"),
        ({"uses": "datasets", "datasets": {"single": SINGLE}}, "also in datasets"),
        ({"claims": [{"text": "", "first": "plain", "second": "x", "robots": 2}]}, "claims.0"),
        ({"panels": [{"evaluation": "shrt"}]}, "did you mean 'short'"),
        ({"evaluations": {"short": {"seconds": "1.200"}}}, "write 1.2 or 1200"),
        ({"datasets": {"alone": SINGLE | {"samples": "12.000"}}}, "two ways"),
        ({"policies": {"plain": {"data": {"alone": "1.000"}}}}, "two ways"),
        ({"version": 2}, "version"),
        (
            {"datasets": {"a": SINGLE, "b": SINGLE}, "policies": {"p": {"data": ["a", "b"]}}},
            "give one a 'seed'",
        ),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_fix(tmp_path, change, words):
    with pytest.raises(UserError, match=rf"mine\.yaml.*{words}"):
        planned(write_experiment(tmp_path, **change))


def test_the_manuals_experiment_plans(tmp_path):
    example = (ROOT / "docs/study.md").read_text().split("```yaml")[1].split("```")[0]
    (tmp_path / "memory.yaml").write_text(example)

    assert len(planned(str(tmp_path / "memory.yaml")).cells) == 16
