import pytest

from boxpush_core.errors import UserError
from boxpush_policy.onboard.robot import load_robot


@pytest.fixture
def sent(tmp_path):
    def sent(package, written):
        path = tmp_path / "robot.yaml"
        path.write_text(f"camera: {{package: {package}, executable: x, parameters: {{{written}}}}}")
        return load_robot(str(path)).camera.parameters

    return sent


@pytest.mark.parametrize(
    ("package", "written", "expected"),
    [
        ("camera_ros", "AnalogueGain: 6", {"AnalogueGainMode": 1, "AnalogueGain": 6.0}),
        ("camera_ros", "ColourGains: [2, '1.5']", {"AwbEnable": False, "ColourGains": [2.0, 1.5]}),
        ("camera_ros", "AfMode: 2, LensPosition: '2'", {"AfMode": 2, "LensPosition": 2.0}),
        ("camera_ros", "ExposureTime: 1e4", {"ExposureTime": 10000}),
        ("camera_ros", "FrameDurationLimits: [5e4, 5e4]", {"FrameDurationLimits": [50000, 50000]}),
        ("camera_ros", "AwbEnable: off", {"AwbEnable": False}),
        ("camera_ros", "AeEnable: 0", {"AeEnable": False}),
        ("camera_ros", "sensor_mode: 2304:1296", {"sensor_mode": "2304:1296"}),
        ("camera_ros", "width: 320.0, a.depth: 5", {"width": 320, "a.depth": 5}),
        ("raspimouse", "odom_hz: 10", {"odom_hz": 10.0}),
        ("usb_cam", "framerate: 15.0, gain: 6", {"framerate": 15.0, "gain": 6}),
    ],
)
def test_a_driver_gets_the_types_that_it_wants(sent, package, written, expected):
    assert repr(sent(package, written)) == repr(expected)  # To ==, 6 and 6.0 are the same.


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("AnalogGain: 6", "did you mean 'AnalogueGain'"),
        ("ExposureTime: 8333.3", "parameters.ExposureTime: .* integer"),
        ("AnalogueGain: '6,5'", "parameters.AnalogueGain: .* number"),
        ("ColourGains: 2", "parameters.ColourGains: .* list"),
        ("ColourGains: [1, 2, 3]", "parameters.ColourGains: .* 2 items"),
    ],
)
def test_what_the_camera_would_drop_is_refused(sent, written, words):
    with pytest.raises(UserError, match=words):
        sent("camera_ros", written)
