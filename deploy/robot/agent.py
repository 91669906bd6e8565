"""What the playbooks ask of a robot: `agent.py VERB`, with JSON on stdin and on stdout."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import bags
import firewall
import models

from boxpush_core.errors import UserError
from boxpush_ros.names import check_namespace, under
from boxpush_ros.robot.topics import POLICY_TOPIC

START_S = 90
HARDWARE_CHECKS = "device", "camera", "controls", "base"


def confirm(namespace: str, pushes: list[models.Push]) -> str:
    """Waits for the running policy to report the model in use."""
    from boxpush_msgs.msg import PolicyStatus

    from boxpush_policy.model_file import read_model
    from boxpush_policy.shipped import BASE
    from boxpush_ros.node.context import ros
    from boxpush_ros.node.link import Link

    heard: set[str] = set()
    wanted = pushes[-1].sha256 if pushes else read_model(BASE).sha256
    with ros(), contextlib.closing(Link("rollout")) as link:
        listen, robot = link.node.create_subscription, check_namespace(namespace)
        listen(PolicyStatus, under(robot, POLICY_TOPIC), lambda m: heard.add(m.model_sha256), 1)
        deadline_s = time.monotonic() + START_S
        while wanted not in heard and time.monotonic() < deadline_s:
            time.sleep(0.1)
            link.drain()
    what = f"model {wanted[:12] if pushes else BASE}"
    if wanted not in heard:
        raise UserError(f"it did not come up with {what}: see 'journalctl -u boxpush' on it.")
    return f"up with {what}"


def examine(namespace: str) -> None:
    """The gate comes up without a camera or a base, so that alone proves little."""
    command = ["boxpush", "check", "--json", "--wait=30", "--namespace", namespace]
    command += ["--robot", os.environ["BOXPUSH_ROBOT"]]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode > 1 or not result.stdout:
        raise UserError(result.stderr.strip())
    checks = json.loads(result.stdout)["checks"]
    faults = [c["text"] for c in checks if c["level"] == "error" and c["name"] in HARDWARE_CHECKS]
    if faults:
        raise UserError(f"it is installed, but: {' '.join(faults)}")


def answer(verb: str, request: dict[str, Any]) -> object:
    name = os.environ["BOXPUSH_NAMESPACE"]
    if request["robot"] != name:
        raise UserError(f"that address belongs to {name}: correct it in the fleet's file.")
    home = Path(request["home"]).expanduser()
    match verb:
        case "install":
            upload = home / "models" / request["upload"]
            models.install(home / "models", upload, request["sha256"], request["at"])
        case "undo":
            models.undo(home / "models")
        case "history":
            return [push._asdict() for push in models.history(home / "models")]
        case "confirm":
            return confirm(name, models.history(home / "models"))
        case "examine":
            examine(name)
        case "firewall":
            firewall.install(Path(request["rules"]), request["lab_computers"])
        case "survey":
            return bags.survey(home / "bags")
        case "free":
            return bags.free(home / "bags", request["bags"])
        case "restart":
            subprocess.run(["systemctl", "restart", "boxpush"], check=True)
        case "poweroff":
            subprocess.run(["systemctl", "stop", "boxpush"], check=True)
            # Delayed, so that the answer still gets out.
            delayed = ["systemd-run", "--quiet", "--on-active=3", "--timer-property=AccuracySec=1"]
            subprocess.run([*delayed, "systemctl", "poweroff"], check=True)
        case _:
            raise UserError(f"its software does not know '{verb}': provision it again.")
    return None


if __name__ == "__main__":
    try:
        result = answer(sys.argv[1], json.load(sys.stdin))
    except (UserError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    print(json.dumps(result))  # The last line: DDS may print too.
