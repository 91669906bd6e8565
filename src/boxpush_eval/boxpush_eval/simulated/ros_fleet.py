"""A simulated run over real ROS topics: a policy process for each robot, against the simulator."""

import contextlib
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ament_index_python import get_package_prefix
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from boxpush_core.cli.progress import progress
from boxpush_core.command import CONTROL_RATE_HZ
from boxpush_core.errors import UserError
from boxpush_eval.simulated.film import filming
from boxpush_eval.simulated.scorecard import Scorecard
from boxpush_ros.node.context import ros
from boxpush_sim.bridge.simulator import SimulatorNode

_CONNECT_LIMIT_S = 90.0
_EXIT_LIMIT_S = 5.0
_SPARE_DOMAINS = range(215, 232)  # Labs choose from 0 to 101. Linux hands out the ports between.


def run_over_ros(card: Scorecard, model: Path, video: Path, log: Path) -> float:
    """Plays the card's run, and returns the share of frames that the policies answered."""
    simulation = card.simulation
    isolate()
    with ros(), contextlib.ExitStack() as stack:
        film = stack.enter_context(filming(video, simulation))

        switches = [Parameter(name, value=True) for name in ("lockstep", "wait")]
        node = SimulatorNode(simulation, lambda _: film(), parameter_overrides=switches)
        stack.callback(node.destroy_node)
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        policies = stack.enter_context(_policy_processes(node.namespaces, model, log))

        def spin() -> None:
            executor.spin_once(timeout_sec=0.1)
            if any(policy.poll() is not None for policy in policies):
                raise UserError(f"a policy node has ended: see {log}.")

        _connect(node, spin, log)
        with progress("clearing the arena", simulation.arena.box_count, "boxes") as bar:
            while not card.finished:
                spin()
                bar.update(simulation.delivered - bar.n)
        # The last frames end the run, and so get no answer.
        steps = round(simulation.time_s * CONTROL_RATE_HZ) - 1
        return node.frames_answered / (steps * simulation.robots)


def isolate() -> None:
    """No real robot may hear these commands: stay on this machine, in a domain of our own."""
    usual = os.environ.get("ROS_DOMAIN_ID")
    os.environ["ROS_DOMAIN_ID"] = random.choice([str(n) for n in _SPARE_DOMAINS if str(n) != usual])
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    for name in (
        "ROS_STATIC_PEERS",
        "ROS_DISCOVERY_SERVER",
        "FASTRTPS_DEFAULT_PROFILES_FILE",
        "CYCLONEDDS_URI",
    ):
        os.environ.pop(name, None)


def _connect(node: Any, spin: Callable[[], None], log: Path) -> None:
    deadline_s = time.monotonic() + _CONNECT_LIMIT_S
    with progress("connecting", len(node.namespaces), "policy nodes") as bar:
        while missing := node.unconnected:
            if time.monotonic() > deadline_s:
                raise UserError(f"the policy of {missing[0]} did not connect over DDS: see {log}.")
            bar.update(len(node.namespaces) - len(missing) - bar.n)
            spin()
        bar.update(len(node.namespaces) - bar.n)


@contextlib.contextmanager
def _policy_processes(
    namespaces: Sequence[str], model: Path, log: Path
) -> Iterator[list["subprocess.Popen[bytes]"]]:
    executable = Path(get_package_prefix("boxpush_policy"), "lib/boxpush_policy/policy_node")
    processes = []
    try:
        with log.open("wb") as output:
            for namespace in namespaces:
                command = [
                    sys.executable,
                    str(executable),
                    "--ros-args",
                    "-r",
                    f"__ns:=/{namespace}",
                ]
                # By name from its folder, since ROS would read a path as YAML.
                command += ["-p", f"model:={model.name}", "-p", "use_sim_time:=true"]
                processes.append(
                    subprocess.Popen(command, cwd=model.parent, stdout=output, stderr=output)
                )
        yield processes
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            try:
                process.wait(_EXIT_LIMIT_S)
            except subprocess.TimeoutExpired:  # Fast DDS can deadlock, and then ignores SIGTERM.
                process.kill()
                process.wait()
