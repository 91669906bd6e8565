import json
import shutil
import subprocess

import pytest

from boxpush_core import cli
from boxpush_eval.study import PAPER, rows
from boxpush_eval.study.store import Store
from boxpush_policy.model_file import read_model
from studies import fill, planned, write_experiment

# One of each way to make a policy. Together they reach every experiment.
SOME = ["static", "mixed", "static-60k", "no-single", "experts-1", "colour-static", "fine-tuned"]
SMOKE = ["--budget", "smoke", "--only", *SOME, "onboard-operator"]


@pytest.mark.timeout(900)
def test_every_experiment_runs_at_the_smoke_budget_and_resumes_from_its_rows(boxpush, tmp_path):
    listed = boxpush.json("study", *PAPER, *SMOKE, "--list")["together"]

    document = boxpush.json("study", *SMOKE, "--out", "here", "--workers", 2)

    here = tmp_path / "here"
    assert document["figures"] == [str(here / f"report/{name}.png") for name in PAPER]
    assert {claim["verdict"] for claim in document["claims"]} == {"undecided"}
    models = {row.policy: row for row in rows.read(rows.ModelRow, here)}
    assert len(models) == len(list(here.glob("models/*"))) == listed["models"]
    assert len(rows.read(rows.RunRow, here)) == listed["runs"]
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
    again = boxpush.json("study", *SMOKE, "--out", "there")
    assert again["runs"] == document["runs"]
    assert not (tmp_path / "there/models").exists()


def test_a_dry_run_shows_the_jobs_and_makes_nothing(tmp_path):
    command = ["boxpush", "study", "datasets", "--only", "dynamic", "--seeds", "2", "--dry-run"]

    document = json.loads(subprocess.check_output([*command, "--out", tmp_path / "out", "--json"]))

    models = [job["name"] for job in document["jobs"] if job["kind"] == "model"]
    assert models == ["static", "dynamic", "dynamic"]
    assert document["cpu_s"] == pytest.approx(sum(job["cpu_s"] for job in document["jobs"]))
    assert not (tmp_path / "out").exists()


def test_mistakes_are_refused_before_any_work(boxpush, tmp_path):
    file = write_experiment(tmp_path, evaluations={"short": {"conditions": "foggy"}})

    assert "holds no study" in boxpush.refusal("study", "--report", "--out", tmp_path)
    assert "give --out" in boxpush.refusal("study")
    assert "no conditions 'foggy'" in boxpush.refusal("study", file, "--out", "out")
    assert not (tmp_path / "out").exists()


def test_an_edited_experiment_keeps_no_report_of_what_it_was(tmp_path):
    claim = {"text": "more", "first": "plain", "second": "plain", "robots": 2}
    file, out = write_experiment(tmp_path, claims=[claim]), tmp_path / "out"
    fill(Store(out), planned(file).runs)

    def reported():
        verb, options = cli.parse(["study", file, "--report", "--out", str(out)])
        verb.run(options)
        return {path.name for path in out.glob("report/*")}

    assert reported() == {"mine-claims.csv", "mine-groups.csv", "mine.png", "mine.pdf"}
    write_experiment(tmp_path, datasets={"alone": {"kind": "single", "samples": 200}})
    assert reported() == set()
