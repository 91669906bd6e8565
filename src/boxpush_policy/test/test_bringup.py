import pytest

from boxpush_core.errors import UserError
from boxpush_policy.bringup import plan


def test_without_a_model_there_is_no_policy():
    planned = plan({"model": "", "namespace": "mouse1/"})
    assert (planned["policy"], planned["drivers"], planned["autostart"]) == (None, [], False)
    assert planned["namespace"] == "/mouse1"


def test_the_shipped_robots():
    mouse, turtle = plan({"robot": "pimouse"}), plan({"robot": "turtlebot3"})
    assert mouse["gate"]["lifecycle_base"] == "raspimouse"
    assert (turtle["gate"]["lifecycle_base"], turtle["gate"]["max_linear"]) == ("", 0.22)
    camera = mouse["drivers"][0]["parameters"]
    # ROS refuses a parameter of another type, and Python's == would not notice.
    kinds = [type(camera[key]) for key in ("sensor_mode", "AfMode", "LensPosition", "AwbEnable")]
    assert kinds == [str, int, float, bool]


def test_arguments_beat_the_robots_file(tmp_path, model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text("stamped: false\ncamera_topic: image_raw\nmax_linear: 1")
    given = {"robot": "mine.yaml", "model": model.name}
    assert plan(given)["policy"] == {
        "stamped": False,
        "use_sim_time": False,
        "model": str(model),
        "camera_topic": "image_raw",
    }
    assert plan(given | {"stamped": "True"})["watchdog"]["stamped"] is True
    assert type(plan(given)["gate"]["max_linear"]) is float


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"model": __file__}, "not a TFLite model"),
        ({"robot": "pymouse"}, "none, pimouse, turtlebot3"),
        ({"namespace": "mouse-1"}, "no ROS namespace"),
        ({"autostart": "maybe"}, "autostart"),
    ],
)
def test_mistakes_are_refused(given, words):
    with pytest.raises(UserError, match=words):
        plan(given)
