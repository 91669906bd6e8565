import shlex
from dataclasses import replace

from boxpush_core import cli
from boxpush_eval import results
from boxpush_eval.study.lab.bags import LabBags
from boxpush_eval.study.planning import jobs
from boxpush_policy.model_file import read_model
from boxpush_sim.demonstrations.collection import collect
from studies import planned, write_experiment


def experiment(folder):
    return write_experiment(
        folder,
        datasets={
            "alone": {"kind": "single", "samples": 30},
            "among": {"kind": "dynamic", "samples": 20, "model": "plain"},
        },
        policies={
            "plain": {"data": "alone", "recipe": {"training": {"epochs": 1, "min_steps": 0}}},
            "social": {"like": "plain", "data": ["alone", "among"]},
            "teacher": {"driver": "onboard"},
        },
        evaluations={"short": {"steady": True, "seconds": 60, "robots": 2, "runs": 3}},
    )


def test_a_lab_trains_is_told_what_to_do_and_gets_figures_of_its_trials(tmp_path, monkeypatch):
    monkeypatch.setenv("MUJOCO_GL", "osmesa")
    collect("single", 30, tmp_path / "lab/alone/monday")
    arguments = ["study", experiment(tmp_path), "--bags", tmp_path / "lab", "--out", tmp_path / "o"]
    verb, options = cli.parse([*map(str, arguments)])

    first = verb.run(options).document

    (order,), trials = first["to_record"], first["trials"]
    assert (order["dataset"], order["samples"], order["recorded"]) == ("among", 20, 0)
    assert [(trial["policy"], trial["robots"]) for trial in trials] == [("plain", 2)] * 3
    assert order["models"] == {"model": trials[0]["model"]}
    typed = [t["command"].replace("$ROBOTS_2 $CAMERA", "m1 m2 --webcam 0") for t in trials]
    orders = [cli.parse(shlex.split(command)[1:])[1] for command in typed]
    assert {(each.seconds, each.steady) for each in orders} == {(120, False)}
    model = read_model(orders[0].model)
    assert model.info.provenance["bags"][0]["name"] == "monday"

    whole = results.Run("x", "collection", False, 2, None, 28, 120, (5, 9), 0, None, model.sha256)
    spoilt = [
        replace(whole, condition="x (incomplete)"),
        replace(whole, seconds=30),
        replace(whole, seed=1),
        replace(whole, arena_sha256="another of that name"),
        replace(whole, model_sha256="another"),
    ]
    for order, runs in zip(orders, [[whole], spoilt], strict=False):
        order.out.mkdir(parents=True)
        results.save(runs, order.out)
    second = verb.run(options).document

    (group,) = second["groups"]
    assert (group["policy"], group["runs"], group["boxes_per_minute"]) == ("plain", 1, 1)
    assert (len(second["trials"]), second["uncounted"]) == (2, 5)
    assert not any(str(orders[1].out) in trial["command"] for trial in second["trials"])
    assert second["figures"] == [str(tmp_path / "o/lab-report/mine.png")]

    monkeypatch.setattr(jobs, "code_sha256", lambda module: "upgraded")
    third = verb.run(options)

    assert third.document == second
    assert "kept since real trials have begun: plain" in third.text


def test_a_model_is_known_by_the_samples_that_it_takes_wherever_they_lie(tmp_path):
    file = experiment(tmp_path)

    def models(folder):
        return {job.training.id for job in planned(file, recordings=LabBags(folder)).runs}

    collect("single", 29, tmp_path / "lab/alone/1")
    collect("recovery", 5, tmp_path / "lab/alone/2")
    assert models(tmp_path / "lab") == set()
    collect("single", 5, tmp_path / "lab/alone/3", seed=1)
    enough = models(tmp_path / "lab")
    collect("single", 5, tmp_path / "lab/alone/4", seed=2)
    moved = (tmp_path / "lab").rename(tmp_path / "moved")
    assert models(moved) == enough != set()
    (moved / "alone.yaml").write_text("bags: [alone/1, alone/4]")
    assert len(models(moved) - enough) == 1
