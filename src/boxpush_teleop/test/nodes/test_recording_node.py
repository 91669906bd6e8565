import itertools

import numpy as np
from boxpush_msgs.msg import Operator, RecordingStatus
from sensor_msgs.msg import CompressedImage, JoyFeedback

from boxpush_core.bag_writer import BagWriter
from boxpush_core.images import to_jpeg
from boxpush_core.labels.marks import OperatorState
from joy_reports import DEAD_MAN
from sample_bags import picture

CAMERA = "/robot0/camera/image_raw/compressed"
VIEWS = [to_jpeg(picture(number, 96, 72)) for number in range(37)]
BLACK = to_jpeg(np.zeros((72, 96, 3), np.uint8))


def write_earlier_bag(path, samples):
    with BagWriter(path) as bag:
        for step in range(samples + 1):
            bag.operator(1 + step / 5, OperatorState(1, step / 5, True, 0.1, 0.0, kind="static"))
            if step < samples:
                bag.frame(1 + step / 5, VIEWS[step])


def test_the_operator_learns_of_each_fault_and_of_the_mix(rig, tmp_path):
    write_earlier_bag(tmp_path / "earlier", 17)
    (tmp_path / "notes.txt").write_text("not a bag")
    bag = tmp_path / "bag"
    bag.mkdir()
    rig.start("boxpush_teleop", "recording_node", "-p", f"bag:={bag}", "-p", "low_disk_gb:=1e9")
    rig.start("boxpush_teleop", "teleop_node")
    statuses = rig.listen(RecordingStatus, "recording_status")
    buzzes = rig.listen(JoyFeedback, "joy/set_feedback")
    camera = rig.node.create_publisher(CompressedImage, CAMERA, 1)

    views = itertools.cycle(VIEWS)

    def film(frame=None):
        rig.report(DEAD_MAN, forwards=1)
        camera.publish(CompressedImage(format="jpeg", data=bytes((frame or next(views)).data)))

    def film_and_write(frame=None):
        film(frame)
        with (bag / "bag_0.mcap").open("ab") as file:
            file.write(b"more")

    def expect(*beginnings, doing):
        def reported():
            problems = statuses[-1].problems if statuses else []
            return len(problems) == len(beginnings) and all(
                map(str.startswith, problems, beginnings)
            )

        rig.wait(until=reported, doing=doing)

    expect("recorder not writing", "disk low", doing=film)
    assert statuses[-1].samples[0] == 0
    recorder = rig.add_node("rosbag2_recorder_robot0")
    recorder.create_subscription(CompressedImage, CAMERA, lambda _: None, 1)
    expect("recorder not listening to /robot0/operator", "disk low", doing=film_and_write)
    recorder.create_subscription(Operator, "operator", lambda _: None, 1)
    expect("disk low", doing=film_and_write)
    rig.wait(until=lambda: min(statuses[-1].samples[:2]) >= 3, doing=film_and_write)
    assert (statuses[-1].samples[1], statuses[-1].targets[1]) == (17, 12000)
    assert 4 < statuses[-1].frame_rate_hz < 25

    expect("camera blind", "disk low", doing=lambda: film_and_write(BLACK))
    buzzes.clear()
    expect("camera stalled", "disk low", doing=rig.report)
    rig.wait(until=lambda: any(buzz.intensity for buzz in buzzes))
