"""What each release wrote must still open. The files in stored/ are never made again."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from boxpush_core.arena import load_arena
from boxpush_core.cli import parse
from boxpush_eval.replay import replay
from boxpush_eval.results.reading import load, read_runs
from boxpush_eval.study.storage.store import Store, recorded_row
from boxpush_eval.trial.record import Record
from boxpush_policy import Policy
from boxpush_training.data.dataset import load_dataset
from boxpush_training.fit import checkpoint
from boxpush_training.pipeline import resume
from studies import planned

V1 = Path(__file__).parent / "stored/v1"
V2 = V1.with_name("v2")


def test_a_model_gives_the_same_commands_on_a_bag():
    dataset = load_dataset([str(V1 / "bag")])

    result = replay(Policy.load(V1 / "run/policy.tflite"), dataset)

    assert (len(result.episode), dataset.kind) == (30, ["static", "static"])
    assert result.demonstrated[-1] == pytest.approx([0.234997, 0.532533], abs=1e-6)
    assert result.predicted[-1] == pytest.approx([0.0432, 0.148], rel=0.05)
    assert result.trained_on.sum() == 24


def test_a_checkpoint_exports_the_same_model(tmp_path):
    shutil.copy(V1 / "run/checkpoint.safetensors", tmp_path)

    trained = resume(tmp_path, [V1 / "bag"])

    dataset = load_dataset([str(V1 / "bag")])
    then, now = (replay(Policy.load(m), dataset) for m in (V1 / "run/policy.tflite", trained.model))
    assert now.predicted == pytest.approx(then.predicted, abs=0.02)


def test_a_checkpoint_with_a_checksum_and_its_models_record_of_training_frames():
    then, now = checkpoint.read(V1 / "run"), checkpoint.read(V2 / "run")  # One training, twice.

    assert (now.state.recipe, now.state.step) == (then.state.recipe, 6)
    assert all((now.arrays[name] == array).all() for name, array in then.arrays.items())
    result = replay(Policy.load(V2 / "run/policy.tflite"), load_dataset([str(V1 / "bag")]))
    assert result.trained_on.sum() == 24


def test_results():
    (run,) = load(V1 / "results.json")

    assert (run.robots, run.delivered, run.boxes_per_minute) == (10, 8, 48)


@pytest.mark.parametrize(("name", "boxes"), [("collection", 28), ("colour", 10)])
def test_an_arena(name, boxes):
    assert load_arena(str(V1 / f"{name}.yaml")).box_count == boxes


def test_a_studys_rows_still_answer_for_their_jobs():
    store = Store(V1 / "study")
    jobs = planned(str(V1 / "study/stored.yaml"), code=store.codes[0]).runs

    assert store.left(jobs) == []
    assert [store.run_row(job).as_run("").boxes_per_minute for job in jobs] == [0] * 4 + [27] * 2
    assert len(store.model_row(jobs[0].training).entropy) == 3


def test_a_studys_ledger_answers_for_each_code_that_wrote_to_it():
    store = Store(V1 / "study-ledger")

    assert len(store.codes) == 2
    for code in store.codes:
        jobs = planned(str(V1 / "study/stored.yaml"), seeds=1, code=code).runs
        assert [store.run_row(job).boxes_per_minute for job in jobs] == [0, 0, 27, 27]


def test_a_studys_job_folders_still_hold_their_jobs():
    store = Store(V1 / "study-jobs")
    training = planned(str(V1 / "study/stored.yaml"), code=store.codes[0]).runs[0].training

    assert store.left([training, *training.needs]) == []
    assert recorded_row(training.folder(store.out)) == store.model_row(training)


def test_a_trial():
    record = json.loads((V1 / "trial/trial.json").read_text())
    (run,) = read_runs([str(V1 / "trial")])

    assert (
        Record(**{k: v for k, v in record.items() if k != "format_version"}).as_document() == record
    )
    assert (run.condition, run.robots) == ("new wheels (incomplete)", 2)
    _, options = parse(shlex.split(record["score_command"])[1:])
    assert (options.condition, options.model_sha256) == ("new wheels", run.model_sha256)
