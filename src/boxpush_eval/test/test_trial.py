import hashlib
import json
import os
import shlex
import signal
import subprocess
import threading
import time

import pytest
from sensor_msgs.msg import CompressedImage

from boxpush_core.bags.bag import find_bags
from boxpush_core.cli import main
from boxpush_core.images import to_jpeg
from boxpush_eval.overhead import scoring
from boxpush_eval.overhead.footage import from_bag
from boxpush_eval.recording import recording_id
from boxpush_eval.results.reading import read_runs
from boxpush_eval.trial.participants import Participants
from boxpush_ros.node.timers import steady_timer
from live_fleet import LiveFleet, frozen
from overhead_drawing import CORNER_WORDS, draw
from overhead_twin import OverheadTwin
from ros_harness import Ros, wait_for
from tiny_model import tiny_model

ROBOTS = ["robot0", "robot1"]
TOPIC = ["--camera-topic", "overhead/image_raw"]


@pytest.fixture(scope="module")
def twin():
    with OverheadTwin(len(ROBOTS)) as made:
        yield made


class Lab:
    def __init__(self, ros, folder, twin):
        self.twin, self.jpeg = twin, twin.first
        self.ros, self.folder, self.out = ros, folder, folder / "out"
        self.model = tiny_model(folder / "policy.tflite")

    def set_up(self, models=None, live=False):
        """Unless `live`, the camera shows the first picture for ever."""

        def on_step(commands):
            self.jpeg = self.twin.step(commands) if live else self.jpeg

        self.fleet = LiveFleet(self.ros, models or [self.model] * 2, on_step=on_step)
        node = self.fleet.simulator
        camera = node.create_publisher(CompressedImage, "overhead/image_raw/compressed", 1)

        def send():
            message = CompressedImage(format="jpeg")
            message.data.frombytes(self.jpeg)
            camera.publish(message)

        steady_timer(node, 0.2, send)

    def arguments(self, *more, robots=ROBOTS, camera=TOPIC):
        return ["trial", *robots, *camera, "--timeout", "60", "--out", str(self.out), *more]

    def start(self, *more, **options):
        command = ["boxpush", *self.arguments("--json", *more, **options)]
        self.trial = self.ros.start(command, stdout=subprocess.PIPE)
        wait_for(lambda: all(self.fleet.moving) or self.trial.poll() is not None, timeout_s=120)
        assert self.trial.poll() is None

    def finish(self, exit_code):
        document = json.load(self.trial.stdout)
        assert self.trial.wait() == exit_code
        assert document["trial"] == self.record()
        return document

    def record(self):
        return json.loads((self.out / "trial.json").read_text())

    def assert_stopped_by_order(self):
        """And not by the lease, which would also end a start sooner or later."""
        wait_for(lambda: not any(self.fleet.moving))
        reasons = {gate._gate.decide(time.monotonic()).reason for gate in self.fleet.gates}
        assert reasons == {"stopped"}


@pytest.fixture
def lab(tmp_path, monkeypatch, twin):
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros_home"))
    hangup = signal.getsignal(signal.SIGHUP)
    with Ros() as ros:
        yield Lab(ros, tmp_path, twin)
    signal.signal(signal.SIGHUP, hangup)


def test_a_trial_outlasts_the_lease_and_measures_what_the_simulator_did(lab):
    lab.set_up(live=True)
    lab.start("--seconds", "6", "--condition", "new wheels", "--model", str(lab.model))
    document = lab.finish(0)
    lab.assert_stopped_by_order()
    (run,) = read_runs([str(lab.out)])
    sha256 = hashlib.sha256(lab.model.read_bytes()).hexdigest()
    assert (run.condition, run.robots, run.model_sha256) == ("new wheels", 2, sha256)
    assert run.delivered == lab.fleet.simulation.delivered
    assert run.travel_m == pytest.approx(lab.fleet.simulation.travel_m.mean(), rel=0.1, abs=0.08)
    assert run.travel_m > 0.1
    assert (document["trial"]["ending"], document["trial"]["dropped_out"]) == ("time up", [])
    assert (lab.out / "annotated.mp4").exists()
    assert run.recording == recording_id(from_bag(*find_bags(lab.out / "overhead")))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_robots_and_the_part_run_is_kept_apart(lab, number):
    lab.set_up()
    lab.start()
    time.sleep(1)
    lab.trial.send_signal(number)
    document = lab.finish(1)
    lab.assert_stopped_by_order()
    assert document["trial"]["ending"] == "interrupted"
    assert [run["condition"] for run in document["runs"]] == ["real (incomplete)"]


def test_the_robots_stop_by_themselves_when_it_is_killed_and_the_film_can_be_scored(lab, boxpush):
    lab.set_up()
    lab.start("--condition=-a 'b'")
    time.sleep(2.5)
    lab.trial.kill()
    wait_for(lambda: not any(lab.fleet.moving))
    assert "killed" in lab.record()["ending"]
    (run,) = boxpush.json(*shlex.split(lab.record()["score_command"])[1:])["runs"]
    assert (run["condition"], run["model_sha256"]) == ("-a 'b'", lab.record()["model_sha256"])


def test_it_names_who_dropped_out_and_who_did_not_confirm_the_stop(lab):
    lab.set_up()
    lab.start("--seconds", "7")
    with frozen(lab.fleet.gates[1]):
        trial = lab.finish(1)["trial"]
    assert [(it["robot"], it["reason"]) for it in trial["dropped_out"]] == [
        ("/robot1", "not heard")
    ]
    assert list(trial["stop_unconfirmed"]) == ["/robot1"]
    wait_for(lambda: not any(lab.fleet.moving))


def test_a_webcam_that_fails_ends_the_trial(lab):
    lab.set_up()
    pipe, unplugged = lab.folder / "webcam.mjpeg", threading.Event()
    os.mkfifo(pipe)

    def stream():
        with pipe.open("wb", buffering=0) as file:
            while not unplugged.wait(0.1):
                file.write(lab.jpeg)

    threading.Thread(target=stream, daemon=True).start()
    lab.start(camera=["--webcam", str(pipe)])
    time.sleep(1)
    unplugged.set()
    document = lab.finish(1)
    lab.assert_stopped_by_order()
    assert "no more frames" in document["trial"]["ending"]
    assert len(document["runs"]) == 1


def test_if_one_robot_does_not_start_the_others_are_stopped(lab, monkeypatch, capfd):
    lab.set_up()
    start = Participants.start

    def start_after_an_emergency_stop(participants, given_up):
        lab.fleet.gates[1]._gate.emergency_stop()
        return start(participants, given_up)

    monkeypatch.setattr(Participants, "start", start_after_an_emergency_stop)
    assert main(lab.arguments()) == 1
    assert "/robot1 did not start" in capfd.readouterr().out
    assert not lab.fleet.gates[0]._gate.started
    assert not (lab.out / "results.json").exists()


def fail(*_, **__):
    raise RuntimeError("a bug")


def test_an_error_while_they_drive_stops_them(lab, monkeypatch):
    lab.set_up()
    monkeypatch.setattr(Participants, "trouble", fail)
    with pytest.raises(RuntimeError, match="a bug"):
        main(lab.arguments())
    lab.assert_stopped_by_order()
    assert "a bug" in lab.record()["ending"]


def test_a_failure_to_score_loses_nothing(lab, monkeypatch, capfd):
    lab.set_up()
    monkeypatch.setattr(scoring, "score", fail)
    assert main(lab.arguments("--seconds", "1")) == 1
    assert lab.record()["score_command"] in capfd.readouterr().out
    assert "a bug" in lab.record()["scoring_problem"]
    assert (lab.out / "overhead/metadata.yaml").exists()


def test_an_arena_that_was_not_reset_is_refused(lab, capfd):
    lab.jpeg = to_jpeg(draw([(0.4, 0.4), (1, 1)], [(0, -1, 1, 0)])).data
    lab.set_up([lab.model])
    arguments = lab.arguments("--timeout", "8", "--corners", *CORNER_WORDS, robots=["robot0"])
    assert main(arguments) == 2
    assert "3 in view, but the arena has 28; 1 already on a goal" in capfd.readouterr().err
    assert lab.fleet.simulation.travel_m.max() < 0.02


def test_all_that_is_not_ready_is_named_and_nothing_moves(lab, capfd):
    other = tiny_model(lab.folder / "other.tflite", forward=0.2)
    lab.set_up([lab.model, lab.model, lab.model, other, None])
    robots = ["robot0", "robot2", "robot3", "robot4", "robot9"]
    expected = (
        "/robot2: not seen from above",
        "/robot3: runs the model",
        "/robot4: no policy node",
        "/robot9: not heard",
        "marker 1: in the arena but not in the trial",
    )
    for timeout_s in ("4", "10", "30"):  # A busy machine may need longer to hear and see them all.
        assert main(lab.arguments("--timeout", timeout_s, robots=robots)) == 2
        refusal = capfd.readouterr().err.rpartition("boxpush: ")[2]
        if is_right := all(words in refusal for words in expected) and "/robot0" not in refusal:
            break
    assert is_right, refusal
    assert lab.fleet.simulation.travel_m.max() < 0.02
    assert not lab.out.exists()


@pytest.mark.parametrize(
    ("options", "seconds"), [("", 120), ("--task colour", 180), ("--task colour --steady", 300)]
)
def test_the_time_limit_is_the_tasks_as_in_the_simulator(tmp_path, monkeypatch, options, seconds):
    def tell(arrangement, _):
        raise RuntimeError(f"{arrangement.seconds:g} s")

    monkeypatch.setattr("boxpush_eval.trial.experiment.conduct", tell)
    with pytest.raises(RuntimeError, match=f"^{seconds} s"):
        main(["trial", *ROBOTS, *TOPIC, "--out", str(tmp_path), *options.split()])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["mouse", *TOPIC], "no marker goes with"),
        (["mouse1", "rat01", *TOPIC], "same marker"),
        (["mouse1", "--webcam", "missing"], "there is no webcam"),
        (["mouse1", "--webcam", __file__], "score --video"),
        (["mouse1"], "--webcam --camera-topic is required"),
    ],
)
def test_a_mistake_gets_one_line(boxpush, arguments, words):
    assert words in boxpush.refusal("trial", *arguments)
