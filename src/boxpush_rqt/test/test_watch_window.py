import numpy as np
import pytest
from boxpush_msgs.msg import Operator, RecordingStatus
from sensor_msgs.msg import CompressedImage, Image

from boxpush_core.images import to_jpeg
from boxpush_rqt.robot_feed import RobotFeed
from boxpush_rqt.watch_window import WatchWindow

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
        "operator": Operator(episode=3, kind="static", view="onboard"),
        "recording_status": RecordingStatus(
            kinds=["static"], samples=[30], targets=[120], problems=["<b>disk low"]
        ),
    }
    publishers = {name: rig.node.create_publisher(type(m), name, 1) for name, m in messages.items()}

    def send():
        for name, message in messages.items():
            publishers[name].publish(message)
        window.refresh()

    def shown():
        texts = window.view.notice, window.panel.episode.text(), window.panel.problems.text()
        return texts == ("", "episode 3 (static, onboard view)", "<b>disk low")

    rig.wait(until=shown, doing=send)
    middle = window.view.grab().toImage().pixelColor(window.view.rect().center())
    assert middle.red() > 240 and middle.blue() < 10
    assert window.panel.bars["static"].text() == "30 of 120"
    rig.wait(until=lambda: "No frames" in window.view.notice, doing=window.refresh)
