import json
import shutil
import subprocess
import time
from collections import Counter

import pytest

from boxpush_core import cli
from boxpush_core.errors import UserError
from boxpush_eval.study import PAPER
from boxpush_eval.study.planning.jobs import Code
from boxpush_eval.study.storage.store import Store
from boxpush_policy.model_file import read_model
from studies import fill, mark_as_made, planned, write_experiment

# One of each way to make a policy. Together they reach every experiment.
SOME = ["static", "mixed", "static-60k", "no-single", "experts-1", "colour-static", "fine-tuned"]
SMOKE = ["--budget", "smoke", "--only", *SOME, "onboard-operator"]


def study(*arguments):
    verb, options = cli.parse(["study", *map(str, arguments)])
    return verb.run(options)


@pytest.mark.timeout(900)
def test_every_experiment_runs_at_the_smoke_budget_and_resumes_from_its_rows(boxpush, tmp_path):
    listed = study(*PAPER, *SMOKE, "--list").document["together"]

    document = boxpush.json("study", *SMOKE, "--out", "here", "--workers", 2)

    here = tmp_path / "here"
    assert document["figures"] == [str(here / f"report/{name}.png") for name in PAPER]
    assert {claim["verdict"] for claim in document["claims"]} == {"undecided"}
    rows = Store(here).rows
    models = {row.policy: row for row in rows if row.noun == "model"}
    assert len(models) == len(list(here.glob("models/*"))) == listed["models"]
    assert len(rows) - len(models) == listed["runs"]
    made_from = {
        name: read_model(here / "models" / row.job / "run/policy.tflite").info.provenance
        for name, row in models.items()
    }
    taken = [bag["kinds"] for bag in made_from["mixed"]["bags"]]
    assert taken == [{"single": 30}, {"static": 30}, {"dynamic": 30}, {"recovery": 12}]
    assert made_from["fine-tuned"]["started_from"] == made_from["static"]

    (tmp_path / "there").mkdir()
    for file in here.glob("*.csv"):
        shutil.copy(file, tmp_path / "there")
    again = study(*SMOKE, "--out", tmp_path / "there").document
    assert json.dumps(again["runs"]) == json.dumps(document["runs"])
    assert not (tmp_path / "there/models").exists()


def test_a_dry_run_shows_the_jobs_and_makes_nothing(tmp_path):
    arguments = "datasets", "--only", "dynamic", "--seeds", 2, "--dry-run"

    jobs = study(*arguments, "--out", tmp_path / "out").document["jobs"]

    models = [job["name"] for job in jobs if job["kind"] == "model"]
    assert models == ["static", "dynamic", "dynamic"]
    assert not (tmp_path / "out").exists()


def test_mistakes_are_refused_before_any_work(tmp_path):
    file = write_experiment(tmp_path, evaluations={"short": {"conditions": "foggy"}})

    for arguments, words in [
        (["--report", "--out", tmp_path], "holds no study"),
        ([], "give --out"),
        ([file, "--out", tmp_path / "out"], "no conditions 'foggy'"),
    ]:
        with pytest.raises(UserError, match=words):
            study(*arguments)
    assert not (tmp_path / "out").exists()


def test_results_of_other_code_are_kept_and_can_be_drawn_but_are_never_reused(tmp_path):
    evaluations = {"short": {"seconds": 1, "robots": 1, "runs": 2}}
    file = write_experiment(tmp_path, policies={"o": {"driver": "random"}}, evaluations=evaluations)
    out = tmp_path / "out"
    fill(Store(out), planned(file, code=Code("a", "b", "c")).runs, lambda _: 2)

    before = study(file, "--report", "--out", out)
    after = study(file, "--out", out, "--workers", 1)

    assert "code has changed" in before.text
    assert [run["delivered"] for run in before.document["runs"]] == [2, 2]
    assert [run["delivered"] for run in after.document["runs"]] == [0, 0]
    assert not study(file, "--report", "--out", out).document["code_changed"]
    assert len((out / "runs.csv").read_text().splitlines()) == 1 + 4


@pytest.mark.parametrize(
    ("changed", "left"),
    [("run", {"run": 4}), ("model", {"dataset": 1, "model": 1, "run": 2})],
)
def test_new_code_redoes_only_the_jobs_that_it_can_affect(tmp_path, changed, left):
    policies = {"plain": {"data": "alone"}, "blind": {"driver": "random"}}
    file, store = write_experiment(tmp_path, policies=policies), Store(tmp_path / "out")
    before = planned(file, code=Code.installed()._replace(**{changed: "old"})).runs
    fill(store, before)
    mark_as_made(store, before[0].training)

    assert Counter(job.noun for job in store.left(planned(file).runs)) == left


def test_a_killed_study_leaves_no_worker_and_goes_on_from_its_finished_runs(tmp_path):
    evaluations = {"short": {"seconds": 10, "robots": 4, "runs": 10}}
    file = write_experiment(tmp_path, policies={"o": {"driver": "random"}}, evaluations=evaluations)
    arguments = file, "--out", tmp_path / "out", "--workers", "1"
    with subprocess.Popen(["boxpush", "study", *arguments], stderr=subprocess.PIPE) as process:
        while not (before := Store(tmp_path / "out").rows) and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        process.communicate(timeout=60)  # The pipe closes once all workers have ended.

    study(*arguments)

    after = Store(tmp_path / "out").rows
    assert after[: len(before)] == before != []
    assert [row.seed for row in after] == list(range(2000, 2010))


def test_an_edited_experiment_keeps_no_report_of_what_it_was(tmp_path):
    claim = {"text": "more", "first": "plain", "second": "plain", "robots": 2}
    file, out = write_experiment(tmp_path, claims=[claim]), tmp_path / "out"
    fill(Store(out), planned(file).runs)

    def reported():
        study(file, "--report", "--out", out)
        return {path.name for path in out.glob("report/*")}

    assert reported() == {"mine-claims.csv", "mine-groups.csv", "mine.png", "mine.pdf"}
    write_experiment(tmp_path, datasets={"alone": {"kind": "single", "samples": 200}})
    assert reported() == set()
