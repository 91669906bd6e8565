import pytest

from boxpush_core.errors import UserError
from boxpush_policy.onboard.bringup import bringup


def test_without_a_model_there_is_no_policy():
    plan = bringup({"model": "", "namespace": "mouse1/"})
    assert (plan.policy, plan.drivers, plan.autostart) == (None, [], False)
    assert (plan.namespace, plan.gate["unattended_s"]) == ("/mouse1", 60)


def test_the_shipped_robots():
    mouse, turtle = bringup({"robot": "pimouse"}), bringup({"robot": "turtlebot3"})
    assert mouse.gate["lifecycle_base"] == "raspimouse"
    assert (turtle.gate["lifecycle_base"], turtle.gate["max_linear"]) == ("", 0.22)
    for camera, base in mouse.drivers, turtle.drivers:
        assert (camera.remappings, base.remappings) == ({"/diagnostics": "camera/_metadata"}, {})


def test_arguments_beat_the_robots_file(tmp_path, model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text("stamped: false\ncamera_topic: image_raw\nmax_linear: 1")
    given = {"robot": "mine.yaml", "model": model.name, "unattended_s": "600"}
    assert bringup(given).policy == {
        "stamped": False,
        "use_sim_time": False,
        "model": str(model),
        "camera_topic": "image_raw",
    }
    assert bringup(given | {"stamped": "True"}).watchdog["stamped"] is True
    gate = bringup(given).gate
    assert repr((gate["max_linear"], gate["unattended_s"])) == "(1.0, 600.0)"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"model": __file__}, "not a TFLite model"),
        ({"robot": "pymouse"}, "none, pimouse, turtlebot3"),
        ({"namespace": "mouse-1"}, "no ROS namespace"),
        ({"autostart": "maybe"}, "autostart"),
        ({"unattended_s": "0"}, "unattended_s"),
        ({"unattended_s": "inf"}, "unattended_s"),
    ],
)
def test_mistakes_are_refused(given, words):
    with pytest.raises(UserError, match=words):
        bringup(given)
