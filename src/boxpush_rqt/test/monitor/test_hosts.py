"""The pages in the two programs that show them."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from live_fleet import LiveFleet
from ros_harness import wait_for


@pytest.mark.skipif(not shutil.which("rqt"), reason="rqt is not installed")
@pytest.mark.parametrize(
    ("plugin", "topic"),
    [
        ("Fleet", "policy/_input"),
        ("Policy", "policy/_input"),
        ("Recording", "camera/image_raw/compressed"),
    ],
)
def test_each_plugin_loads_in_rqt_finds_a_robot_and_closes(ros, model, tmp_path, plugin, topic):
    fleet = LiveFleet(ros, [model])
    rqt = ros.start(
        ["rqt", "--force-discover", "--standalone", f"boxpush_rqt/{plugin}"],
        env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_for(lambda: rqt.poll() is not None or fleet.simulator.count_subscribers(f"robot0/{topic}"))
    assert rqt.poll() is None, rqt.stderr.read()
    rqt.send_signal(signal.SIGINT)
    said = rqt.communicate(timeout=60)[1]
    assert "Traceback" not in said, said


def test_monitor_needs_no_rqt_and_says_what_it_saw(ros):
    fleet = LiveFleet(ros, [None])
    monitor = ros.start(["boxpush", "monitor", "--json"], stdout=subprocess.PIPE)
    wait_for(lambda: fleet.simulator.count_subscribers("robot0/camera/image_raw/compressed"))
    monitor.terminate()
    assert json.load(monitor.stdout) == {"robots": ["/robot0"], "unconfirmed": []}
    assert monitor.wait() == 0
