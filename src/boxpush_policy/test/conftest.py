import pytest

from tiny_model import tiny_model


@pytest.fixture
def model(tmp_path):
    return tiny_model(tmp_path / "policy.tflite", camera_sizes=((96, 72),))


@pytest.fixture
def ros(tmp_path, monkeypatch):
    from ros_harness import Ros

    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros_home"))  # Holds the emergency stop.
    with Ros() as running:
        yield running
