import itertools
import shutil
import signal
import subprocess

import psutil
import pytest
from boxpush_msgs.msg import RecordingStatus
from sensor_msgs.msg import CompressedImage

from boxpush_core.images import to_jpeg
from joy_reports import DEAD_MAN
from ros_harness import Ros
from sample_bags import picture

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 launch and ros2 bag")
FRAMES = itertools.cycle(bytes(to_jpeg(picture(number, 96, 72)).data) for number in range(37))


@pytest.mark.parametrize("ending", ["recorder killed", "launch terminated"])
def test_a_recording_outlives_its_recorder(rig, boxpush, tmp_path, ending):
    statuses = rig.listen(RecordingStatus, "recording_status")
    camera = rig.node.create_publisher(CompressedImage, "camera/image_raw/compressed", 1)

    def demonstrate():
        rig.report(DEAD_MAN, forwards=1)
        camera.publish(CompressedImage(format="jpeg", data=next(FRAMES)))

    with Ros() as ros:

        def launch(*arguments):
            command = ["ros2", "launch", "boxpush_teleop", *arguments, "namespace:=robot0"]
            return ros.start(command, cwd=tmp_path, stdin=subprocess.DEVNULL)

        launch("teleop.launch.py", "driver:=false", "kind:=static")
        recording = launch("record.launch.py")
        rig.wait(60, until=lambda: statuses and statuses[-1].samples[1] >= 20, doing=demonstrate)
        children = psutil.Process(recording.pid).children()
        (recorder,) = [child for child in children if "record" in child.cmdline()]
        if ending == "recorder killed":
            recorder.kill()
        else:
            recording.send_signal(signal.SIGTERM)
            rig.wait(until=(tmp_path / "bags/robot0-001/metadata.yaml").exists)
    assert boxpush.json("inspect", "--bags", "bags")["kinds"]["static"] >= 15
