"""Whole runs: bags in, model files out."""

import json
import os
import resource
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from boxpush_core.cli import main
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import locked
from boxpush_policy.policy import Policy
from boxpush_training import pipeline
from boxpush_training.backend import tf
from boxpush_training.data.dataset_file import DatasetFile
from boxpush_training.export import conversion
from boxpush_training.fit import checkpoint
from boxpush_training.fit.trainer import Trainer
from boxpush_training.recipe import load_recipe
from browser import opened
from graphs import float_operators, xnnpack_takes_all
from training_inputs import box_at, write_steering_bag

RECIPE = "base: compact\ntraining: {epochs: 10, min_steps: 0, batch: 32, run: 8}\n"
LATIN_1 = os.fsdecode(b"caf\xe9")
ODD_NAME = "<b>día & night"

# Dies in the middle of the third epoch, one step after a checkpoint.
KILLED = """
import os, signal, sys
from boxpush_training.fit import checkpoint
from boxpush_training.fit import loop
from boxpush_training import pipeline
write, loop.CHECKPOINT_INTERVAL_S = checkpoint.write, 0
def write_or_die(folder, state, variables):
    if state.step == 11:
        os.kill(os.getpid(), signal.SIGKILL)
    write(folder, state, variables)
checkpoint.write = write_or_die
pipeline.train([sys.argv[1]], pipeline.Path("run"), recipe=sys.argv[2], seed=3)
"""


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return write_steering_bag(
        tmp_path_factory.mktemp("bags") / LATIN_1 / ODD_NAME, upside_down=False
    )


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("recipe") / "quick.yaml"
    path.write_text(RECIPE)
    return str(path)


@pytest.fixture(scope="module")
def trained(bag, recipe, tmp_path_factory):
    return pipeline.train([bag], tmp_path_factory.mktemp("run") / LATIN_1, recipe=recipe, seed=3)


@pytest.fixture
def unexported(trained, tmp_path):
    """A run that stopped just before its export."""
    (tmp_path / "run").mkdir()
    shutil.copy(trained.model.with_name(checkpoint.FILE_NAME), tmp_path / "run")
    return tmp_path / "run"


def drive(model):
    policy = Policy.load(model)
    sides = np.sin(np.arange(30) * 0.7 + 0.2)
    return sides, np.array([policy.step(box_at(side)) for side in sides])


def test_a_killed_run_resumes_to_the_model_of_an_unbroken_one(bag, recipe, tmp_path, request):
    with subprocess.Popen([sys.executable, "-c", KILLED, bag, recipe], cwd=tmp_path) as killed:
        trained = request.getfixturevalue("trained")  # Made meanwhile, as this test comes first.
    assert killed.returncode == -signal.SIGKILL
    assert checkpoint.read_state(tmp_path / "run").step == 10
    resumed = pipeline.resume(tmp_path / "run")
    assert Policy.load(resumed.model).sha256 == Policy.load(trained.model).sha256

    logs = EventAccumulator(str(tmp_path / "run/tensorboard/validation"), {"tensors": 0}).Reload()
    logged = [(e.step, float(tf.make_ndarray(e.tensor_proto))) for e in logs.Tensors("world")]
    epochs = checkpoint.read_state(trained.model.parent).epochs
    assert logged == [(n, pytest.approx(e["validation"]["world"])) for n, e in enumerate(epochs, 1)]


def test_the_model_drives_as_the_operator_did_and_as_its_float_twin(trained):
    sides, commands = drive(trained.model)
    assert np.abs(commands[:, 0] - 0.2).mean() < 0.02
    assert np.abs(commands[:, 1] - 1.5 * sides).mean() < 0.5  # a constant is off by 0.95
    assert np.abs(commands - drive(trained.float_model)[1]).mean() < 0.02


def test_the_graph_computes_in_int8_and_all_in_xnnpack(trained):
    assert float_operators(trained.model.read_bytes()) == ["SOFTMAX"]
    assert xnnpack_takes_all(trained.model.read_bytes())


def test_the_model_records_what_it_was_made_from(trained):
    info = Policy.load(trained.model).info
    assert info.limits == pytest.approx((0.2, 1.5), abs=0.01)
    assert (info.camera_sizes, info.upside_down) == (((160, 120),), False)
    assert info.yuv_range == "camera"
    assert [(bag["name"], bag["samples"]) for bag in info.provenance["bags"]] == [(ODD_NAME, 120)]
    assert info.provenance["recipe"]["training"]["batch"] == 32
    assert (info.provenance["seed"], len(info.provenance["code"]["training_sha256"])) == (3, 64)


def test_the_report_opens_in_a_browser(trained, tmp_path):
    with opened(Path(shutil.copy(trained.report, tmp_path))) as page:
        assert page.locator("#bags td").first.inner_text() == ODD_NAME
        error = page.locator("#errors td").nth(2).inner_text()
        assert float(error) == pytest.approx(trained.angular_error_rad_s, abs=1e-4)
        assert page.locator("h3").all_inner_texts() == ["Expert 1", "Expert 2"]


def test_replay_tells_training_frames_by_their_pixels_and_scores_the_others(
    trained, tmp_path, capfd
):
    def replayed(name, **options):
        bag = write_steering_bag(tmp_path / name, **options)
        assert main(["replay", "--model", str(trained.model), "--bags", str(bag), "--json"]) == 0
        return json.loads(capfd.readouterr().out)

    relabelled = replayed("relabelled", linear=0.1)
    assert relabelled["trained_on"] == [True] * 108 + [False] * 12
    assert relabelled["mean_absolute_error"][1] == pytest.approx(
        trained.angular_error_rad_s, abs=0.05
    )
    assert replayed("cut out", first=20, frames=60)["mean_absolute_error"] is None
    assert not any(replayed(ODD_NAME, first=130)["trained_on"])


def test_ctrl_c_leaves_a_checkpoint_and_says_how_to_go_on(
    bag, recipe, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(Trainer, "learn", lambda *_: signal.raise_signal(signal.SIGINT))
    first_weights = []
    for seed in 1, 2:
        out = tmp_path / f"run {seed}"
        with pytest.raises(KeyboardInterrupt):
            pipeline.train([bag], out, recipe=recipe, seed=seed)
        lines = capsys.readouterr().err.splitlines()
        assert lines[0].startswith(("Training on the CPU", "Training on the GPU"))
        assert lines[-1].endswith(f"--resume '{out}'")
        first_weights.append(load_file(out / checkpoint.FILE_NAME)["encoder/0"])
    assert (first_weights[0] != first_weights[1]).all()


def test_a_model_that_disagrees_is_not_written_and_the_training_is_kept(unexported, monkeypatch):
    graph = conversion.int8_graph

    def badly_calibrated(network, examples):
        return graph(network, [(image // 64, history / 64) for image, history in examples[:4]])

    monkeypatch.setattr("boxpush_training.export.model_files.int8_graph", badly_calibrated)
    with pytest.raises(UserError, match="no model was written"):
        pipeline.resume(unexported)
    assert list(unexported.glob("*.tflite")) == []
    assert len(checkpoint.read_state(unexported).epochs) == 10


def test_a_full_disk_is_named_and_the_run_can_go_on(unexported, capsys):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))  # No file can grow beyond.
    try:
        assert main(["train", "--resume", str(unexported)]) == 2
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    hint, error = capsys.readouterr().err.splitlines()[-2:]
    assert hint.endswith(f"--resume {unexported}")
    assert "free some space" in error
    assert checkpoint.read_state(unexported).step == 40


def test_fine_tuning_starts_from_the_earlier_run(trained, tmp_path):
    slower = write_steering_bag(tmp_path / "slower", frames=40, linear=0.15)
    earlier = trained.model.parent
    dataset = DatasetFile(bags=[{"path": slower, "leave_out": {"spans": {"from_s": 7}}}])
    tuned = pipeline.train(
        [dataset], tmp_path / "run", start_from=earlier, epochs=1, world_loss=False
    )
    before, after = (checkpoint.read_state(run).epochs[0] for run in (earlier, tmp_path / "run"))
    assert after["training"]["angular_error"] < before["training"]["angular_error"] / 2
    assert tuned.training_samples + tuned.validation_samples == 35
    assert checkpoint.read_state(tmp_path / "run").reading.bags == (dataset,)
    assert "world" in before["training"]
    assert "world" not in after["training"]
    info = Policy.load(tuned.model).info
    assert info.limits.linear == pytest.approx(0.2)
    assert info.provenance["started_from"]["bags"][0]["name"] == ODD_NAME


def test_runs_that_cannot_go_on_are_refused(trained, unexported, bag, tmp_path):
    with pytest.raises(UserError, match="is finished"):
        pipeline.resume(trained.model.parent)
    with pytest.raises(UserError, match="already exists"):
        pipeline.train([bag], unexported)
    with pytest.raises(UserError, match="differs from the run"):
        pipeline.train([bag], tmp_path / "new", start_from=unexported, recipe="paper")
    with pytest.raises(UserError, match="no longer give the samples"):
        pipeline.resume(unexported, [write_steering_bag(tmp_path / "other", linear=0.1)])
    with locked(unexported, ""), pytest.raises(UserError, match="still training"):
        pipeline.resume(unexported)

    path = unexported / checkpoint.FILE_NAME
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(UserError, match="damaged"):
        pipeline.resume(unexported)
    with pytest.raises(UserError, match="damaged"):
        pipeline.train([bag], tmp_path / "new", start_from=unexported)


def test_a_recipe_cannot_name_code_to_import(bag, tmp_path):
    (tmp_path / "own.yaml").write_text("network: {encoder: os.system}")
    with pytest.raises(UserError, match=r"encoder 'os\.system' is unknown"):
        pipeline.train([bag], tmp_path / "run", recipe=str(tmp_path / "own.yaml"))


def run_example(name, bag, out, monkeypatch, epochs):
    quick = {"epochs": epochs, "min_steps": 0, "batch": 32, "run": 8, "learning_rate": 2e-3}
    shortened = load_recipe("compact").changed({"training": quick})
    monkeypatch.setattr("boxpush_training.recipe.load_recipe", lambda _: shortened)
    example = Path(__file__).parents[3] / "examples" / name
    monkeypatch.setattr(sys, "argv", [str(example), str(bag), str(out)])
    runpy.run_path(str(example), run_name="__main__")


def test_the_example_adds_an_action_head_that_drives_the_robot(bag, tmp_path, monkeypatch):
    run_example("own_action_head.py", bag, tmp_path / "run", monkeypatch, epochs=20)
    sides, commands = drive(tmp_path / "run/policy.tflite")
    assert np.abs(commands[:, 0] - 0.2).mean() < 0.02
    assert np.abs(commands[:, 1] - 1.5 * sides).mean() < 0.5
    assert checkpoint.read(tmp_path / "run").arrays["head/6"].shape == (64, 6)
    assert set(float_operators((tmp_path / "run/policy.tflite").read_bytes())) == {"SOFTMAX"}


def test_the_example_adds_an_encoder_and_a_loss(tmp_path, monkeypatch):
    bag = write_steering_bag(tmp_path / "bag", frames=20)
    run_example("own_encoder_and_loss.py", bag, tmp_path / "run", monkeypatch, epochs=3)
    recipe = Policy.load(tmp_path / "run/policy.tflite").info.provenance["recipe"]
    assert recipe["network"]["encoder"] == "pooled"
    last = checkpoint.read_state(tmp_path / "run").epochs[-1]["validation"]
    weights = recipe["loss"] | {"cloning": 1, "hurry": 0.05}
    total = sum(weights[name] * last[name] for name in ("cloning", "routing", "world", "hurry"))
    assert last["total"] == pytest.approx(total, abs=1e-6)
