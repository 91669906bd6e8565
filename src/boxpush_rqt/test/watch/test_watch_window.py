import numpy as np
import pytest
from boxpush_msgs.msg import GateDetail, GateState, Operator, RecordingStatus
from sensor_msgs.msg import CompressedImage, Image

from boxpush_core.images import to_jpeg
from boxpush_ros.node.context import ros
from boxpush_ros.robot.qos import LATCHED
from boxpush_rqt.monitor.thumbnails import Thumbnails
from boxpush_rqt.watch.robot_feed import RobotFeed
from boxpush_rqt.watch.window import WatchWindow
from boxpush_teleop.operating.gate_news import EMERGENCY_STOP

RED = np.full((120, 160, 3), (250, 0, 0), np.uint8)
FRAMES = {
    "camera/image_raw/compressed": CompressedImage(format="jpg", data=bytes(to_jpeg(RED).data)),
    "image_raw": Image(height=120, width=160, encoding="rgb8", step=480, data=RED.tobytes()),
}


@pytest.mark.parametrize("topic", FRAMES)
def test_it_shows_the_stream_and_the_status_and_says_when_frames_stop(rig, topic):
    window = WatchWindow(RobotFeed(rig.node, "/robot0", topic))
    window.show()
    messages = {
        topic: FRAMES[topic],
        "gate/state": GateState(emergency_stopped=True),
        "gate/detail": GateDetail(max_linear=0.1, max_angular=1.0),
        "operator": Operator(episode=3, kind="static", view="onboard"),
        "recording_status": RecordingStatus(
            kinds=["corner"], samples=[30], targets=[120], problems=["<b>disk low"]
        ),
    }
    publishers = {
        name: rig.node.create_publisher(type(m), name, LATCHED) for name, m in messages.items()
    }

    def send():
        for name, message in messages.items():
            publishers[name].publish(message)
        window.refresh()

    def shown():
        texts = window.view.notice, window.panel.episode.text(), window.panel.problems.text()
        return texts == ("", "episode 3 (static, onboard view)", f"{EMERGENCY_STOP}\n<b>disk low")

    rig.wait(until=shown, doing=send)
    rig.wait(until=lambda: "allows 0.1 m/s, 1 rad/s" in window.panel.top_speed.text(), doing=send)
    middle = window.view.grab().toImage().pixelColor(window.view.rect().center())
    assert middle.red() > 240 and middle.blue() < 10
    assert window.panel.bars["corner"].text() == "30 of 120"
    assert list(window.panel.bars) == ["corner"]
    rig.wait(until=lambda: "No frames" in window.view.notice, doing=window.refresh)


def test_a_camera_that_is_upside_down_is_shown_upright(rig):
    rig.start("boxpush_policy", "gate_node", "-p", "upside_down:=true")
    camera = rig.node.create_publisher(Image, "image_raw", 1)
    pixels = RED.copy()
    pixels[-8:, -8:] = (0, 0, 255)
    frame = Image(height=120, width=160, encoding="rgb8", step=480, data=pixels.tobytes())
    window = WatchWindow(RobotFeed(rig.node, "/robot0", "image_raw"))

    def send():
        camera.publish(frame)
        window.refresh()

    view = window.view
    rig.wait(until=lambda: window.frames_shown and view.image.pixelColor(0, 0).blue(), doing=send)

    def is_upright_in_the_monitor():
        small = thumbnails.take({"/robot0": "/robot0/image_raw"})
        return small and small["/robot0"][0, 0, 2]

    with ros():
        thumbnails = Thumbnails()
        rig.wait(until=is_upright_in_the_monitor, doing=send)
        thumbnails.close()
