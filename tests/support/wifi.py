"""A laptop and robots on one network, each in a network namespace with no way out."""

import contextlib
import json
import os
import subprocess
import sys

import pytest

from programs import ROOT

ROBOT_SETTINGS = {
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
    "FASTRTPS_DEFAULT_PROFILES_FILE": str(ROOT / "deploy/robot/fastdds.xml"),
}
ROS_DEFAULTS = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}

# Answers each line on stdin with the nodes that it has discovered.
NODE = """
import json, sys, rclpy
rclpy.init()
node = rclpy.create_node(sys.argv[2], namespace=sys.argv[1], start_parameter_services=False)
for _ in sys.stdin:
    print(json.dumps(node.get_fully_qualified_node_names()), flush=True)
"""


def ip(words):
    subprocess.run(["ip", *words.split()], check=True, capture_output=True)


class Wifi(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        self._hosts = {}

    def __enter__(self):
        if os.geteuid() or subprocess.run(["unshare", "--net", "--mount", "true"]).returncode:
            pytest.skip("making network namespaces needs root, outside a container")
        self._air = self._namespace("air")
        ip(f"-n {self._air} link add air up type bridge mcast_snooping 0")
        return self

    def _namespace(self, host):
        name = f"boxpush-{os.getpid()}-{host}"
        ip(f"netns add {name}")
        self.callback(ip, f"netns delete {name}")
        return name

    def _join(self, host):
        name, number = self._namespace(host), len(self._hosts) + 1
        self._hosts[host] = name
        ip(f"-n {self._air} link add port{number} type veth peer name wlan0 netns {name}")
        ip(f"-n {self._air} link set port{number} master air up")
        ip(f"-n {name} address add 10.77.0.{number}/24 dev wlan0")
        ip(f"-n {name} address add fd77::{number}/64 dev wlan0 nodad")
        ip(f"-n {name} link set wlan0 up")
        ip(f"-n {name} link set lo up")
        ip(f"-n {name} route add default dev wlan0")

    def on(self, host):
        """What to put before a command to run it on this host."""
        if host not in self._hosts:
            self._join(host)
        return ["ip", "netns", "exec", self._hosts[host]]

    def addresses(self, host):
        self.on(host)
        number = list(self._hosts).index(host) + 1
        return [f"10.77.0.{number}", f"fd77::{number}"]

    def cut(self, host):
        """Out of range: its packets vanish, and nothing tells it so."""
        ip(f"-n {self._air} link set port{list(self._hosts).index(host) + 1} nomaster")

    def start(self, host, settings, *command):
        process = subprocess.Popen(
            [*self.on(host), *command],
            env=os.environ | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def node(self, host, name, settings):
        """Starts a node, and gives a function that tells which nodes it sees."""
        process = self.start(host, settings, sys.executable, "-c", NODE, f"/{host}", name)

        def seen():
            print(file=process.stdin, flush=True)
            return set(json.loads(process.stdout.readline()))

        return seen
