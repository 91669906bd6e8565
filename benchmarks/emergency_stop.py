"""Times `./run fleet emergency-stop`, from its start until the first and last robots have stopped.

./run exec python benchmarks/emergency_stop.py [--robots 3] [--runs 5] [--wifi]

The gates are real processes on loopback. With --wifi, which needs root, each has a network
namespace and a provisioned robot's settings. A radio adds its own delay. A robot counts as stopped
when its gate stores the stop, which it does after it has stopped the wheels.
"""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from programs import ROOT
from ros_harness import node_command
from wifi import ROBOT_SETTINGS, ROS_DEFAULTS, Wifi


def measure(fleet, names, home, runs):
    for how, given in (("named", names), ("found", [])):
        first_s, last_s = [], []
        for _ in range(runs):
            fleet("release", "--timeout", "120", *names)
            started_s = time.time()
            fleet("emergency-stop", *given)
            stops_s = [path.stat().st_mtime - started_s for path in home.rglob("emergency-stop")]
            assert len(stops_s) == len(names), f"only {len(stops_s)} robots stopped"
            first_s.append(min(stops_s))
            last_s.append(max(stops_s))
        for which, times_s in (("first", first_s), ("last", last_s)):
            median_s, worst_s = statistics.median(times_s), max(times_s)
            print(f"robots {how}, {which}: {median_s:.2f} s (worst {worst_s:.2f} s)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robots", type=int, default=3)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--wifi", action="store_true", help="needed for more than 30 robots")
    parser.add_argument("--domain", default="101", help="a ROS domain that nothing else uses")
    options = parser.parse_args()
    names = [f"robot{number}" for number in range(options.robots)]
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        # Never the network, where a lab's real robots may be.
        os.environ.pop("ROS_STATIC_PEERS", None)
        os.environ.update(
            ROS_HOME=home, ROS_DOMAIN_ID=options.domain, ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST"
        )
        wifi = stack.enter_context(Wifi()) if options.wifi else None

        def start(host, settings, command):
            return subprocess.Popen(
                [*wifi.on(host), *command] if wifi else command,
                env=os.environ | (settings if wifi else {}),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )

        def fleet(*words):
            command = start("laptop", ROS_DEFAULTS, [ROOT / "run", "fleet", *words])
            assert command.wait() == 0, f"not every robot confirmed {words[0]}"

        for name in names:
            gate = start(name, ROBOT_SETTINGS, node_command("gate_node", f"/{name}"))
            stack.enter_context(gate)
            stack.callback(gate.terminate)
        measure(fleet, names, Path(home), options.runs)


if __name__ == "__main__":
    main()
