"""Who discovers whom on one Wi-Fi. BOXPUSH_TEST_ROBOTS=40 tries a whole fleet."""

import os
import time

import pytest

from programs import needs
from ros_harness import wait_for
from wifi import ROBOT_SETTINGS, ROS_DEFAULTS, Wifi

pytestmark = needs("ip")

ROBOTS = [f"mouse{number:02}" for number in range(int(os.environ.get("BOXPUSH_TEST_ROBOTS", 3)))]
ANNOUNCEMENT_PERIOD_S = 3


@pytest.fixture
def wifi():
    with Wifi() as wifi:
        yield wifi


def test_robots_see_only_themselves_and_the_laptop_sees_them_all(wifi):
    robots = {name: wifi.node(name, "gate", ROBOT_SETTINGS) for name in ROBOTS[1:]}
    laptop = wifi.node("laptop", "fleet", ROS_DEFAULTS)
    laptop()
    # One robot boots after the laptop, with more processes than Fast DDS probes by default.
    late = {f"/{ROBOTS[0]}/node{number}" for number in range(6)}
    late_nodes = [wifi.node(*name.split("/")[1:], ROBOT_SETTINGS) for name in late]
    everyone = {"/laptop/fleet", *late, *(f"/{name}/gate" for name in robots)}
    wait_for(lambda: laptop() == everyone, "for the laptop to see all", timeout_s=200)
    time.sleep(ANNOUNCEMENT_PERIOD_S)
    for name, seen in robots.items():
        assert seen() == {"/laptop/fleet", f"/{name}/gate"}
    for seen in late_nodes:
        wait_for(lambda seen=seen: seen() == {"/laptop/fleet", *late})


def test_with_the_defaults_of_ros_robots_do_see_each_other(wifi):
    first, _ = (wifi.node(name, "gate", ROS_DEFAULTS) for name in ROBOTS[:2])
    wait_for(lambda: f"/{ROBOTS[1]}/gate" in first())
