"""The playbooks, run by the real Ansible over real ssh."""

import hashlib
import os

import pytest

from programs import needs
from ros_harness import wait_for
from ssh_fleet import SSHD, SshFleet
from tiny_model import tiny_model

pytestmark = needs(SSHD, "ssh", "rsync", "ansible-playbook")
ODD_MODEL = '$HOME "it\'s" {{ 1 }} {% if.tflite'


@pytest.fixture
def fleet(tmp_path):
    folder = tmp_path / "our lab, {{ 1 }}"
    folder.mkdir()
    with SshFleet(folder) as fleet:
        yield fleet


def model(path, forward):
    tiny_model(path, forward=forward)
    return hashlib.sha256(path.read_bytes()).hexdigest()


def bag(home, name):
    folder = home / "bags" / name
    folder.mkdir(parents=True)
    (folder / "0.mcap").write_bytes(os.urandom(300_000))
    (folder / "metadata.yaml").write_text("closed")
    return folder


def test_a_push_is_taken_up_and_rolled_back_only_where_it_arrived(fleet):
    homes = fleet.robot("mouse1"), fleet.robot("mouse2")
    fleet.dead("mouse3")
    old = model(fleet.folder / "old.tflite", 0.1)
    for home in homes:
        (home / f"models/000001-1-{old}.tflite").hardlink_to(fleet.folder / "old.tflite")
    new = model(fleet.folder / ODD_MODEL, 0.2)

    outcomes = fleet.run("push", ODD_MODEL, "--robots", "mouse1", "/mouse3", code=1)
    assert outcomes.pop("mouse3").startswith("UNREACHABLE")
    assert outcomes == {"mouse1": f"ok up with model {new[:12]}"}
    assert "autostart:=false" in (homes[0] / "launched").read_text()

    outcomes = fleet.run("rollback", code=1)
    assert outcomes.pop("mouse3").startswith("UNREACHABLE")
    assert outcomes == {
        "mouse1": f"ok up with model {old[:12]}",
        "mouse2": f"ok was not changed by the latest push; keeps model {old[:12]}",
    }


def test_a_rollback_spares_a_robot_that_had_the_latest_model_all_along(fleet):
    first, good, bad = (model(fleet.folder / f"{n}.tflite", n / 10) for n in (1, 2, 3))
    files = {first: "1.tflite", good: "2.tflite", bad: "3.tflite"}
    histories = {
        "mouse1": {1: first, 2: good, 3: bad, 4: good},
        "mouse2": {1: first, 2: good},  # Was off for the third push.
        "mouse3": {1: first, 5: good},  # Was off until the fourth was repeated.
    }
    for name, history in histories.items():
        home = fleet.robot(name)
        for number, (at, sha256) in enumerate(history.items(), 1):
            path = home / f"models/{number:06}-{at}-{sha256}.tflite"
            path.hardlink_to(fleet.folder / files[sha256])

    models = {name: outcome.split()[-1] for name, outcome in fleet.run("rollback").items()}
    assert models == {"mouse1": bad[:12], "mouse2": good[:12], "mouse3": first[:12]}


def test_pull_frees_what_it_verified_and_leaves_a_recording_alone(fleet):
    first, second = fleet.robot("mouse1"), fleet.robot("mouse2")
    content = (bag(first, "day 1/it's {{ x }} $HOME*") / "0.mcap").read_bytes()
    (first / "bags/caf\udce9.MCAP").write_bytes(b"bare")  # Named in Latin-1.
    for name in "blocked/run", "fine":
        bag(second, name)
    out = fleet.folder / "$HOME {{ bags }}"
    (out / "mouse2").mkdir(parents=True)
    (out / "mouse2/blocked").write_text("a file where a folder must go")

    with (bag(first, "live") / "0.mcap").open("ab"):
        outcomes = fleet.run("pull", "--free", "--out", out.name, code=1)

    assert outcomes["mouse1"] == "ok 2 new, 0 already here, 2 freed; live is still being recorded"
    assert outcomes["mouse2"].startswith("FAILED 1 new, 0 already here, 1 freed; blocked/run: ")
    assert (out / "mouse1/day 1/it's {{ x }} $HOME*/0.mcap").read_bytes() == content
    assert (out / "mouse1/caf\udce9/caf\udce9.MCAP").read_bytes() == b"bare"
    left = [path.parent.name for path in sorted(fleet.folder.glob("mouse?/bags/**/0.mcap"))]
    assert left == ["live", "run"]


def test_the_firewall_admits_the_listed_computers_or_else_the_one_that_asks(fleet):
    homes = fleet.robot("mouse1"), fleet.robot("mouse2", lab_computers=["192.0.2.8/29"])
    fleet.robot("mouse3", lab_computers=["2001:db8::1"])
    outcomes = fleet.run("firewall", code=1)
    assert "ROS uses IPv4" in outcomes["mouse3"]
    for home, admitted in zip(homes, ["127.0.0.1", "192.0.2.8/29"], strict=True):
        assert outcomes[home.name] == f"ok ROS is open to {admitted}"
        kept = (home / "opt/firewall.nft").read_text()
        assert f"saddr {admitted}" in kept and kept == (home / "loaded.nft").read_text()


def test_power_off_waits_for_no_hung_robot_and_spares_a_mistaken_address(fleet):
    hung = fleet.dead("mouse0", hangs=True)
    right, mistaken = fleet.robot("mouse1"), fleet.robot("mouse2", believes_it_is="mouse9")
    (fleet.robot("mouse3") / "opt/exec").unlink()
    rollout = fleet.start("poweroff")
    log = right / "systemd.log"
    wait_for(lambda: log.exists() and "poweroff" in log.read_text(), "for the power-off")
    hung.close()

    outcomes = fleet.outcomes(rollout, code=1)
    assert "timed out" not in outcomes["mouse0"]
    assert outcomes["mouse0"].startswith("UNREACHABLE")
    assert outcomes["mouse1"] == "ok shutting down"
    assert log.read_text().startswith("systemctl stop boxpush")
    assert "belongs to mouse9" in outcomes["mouse2"]
    assert not (mistaken / "systemd.log").exists()
    assert "provision it first" in outcomes["mouse3"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["push", "fleet.yaml"], "is not a TFLite model"),
        (["restart", "--fleet", "other.yaml"], "fleet.example.yaml"),
        (["restart", "--robots", "mouse1", "mouse7"], "mouse7"),
        (["poweroff", "--robots", ""], "empty name"),
    ],
)
def test_a_mistake_is_refused_before_any_robot_is_asked(fleet, arguments, words):
    fleet.dead("mouse1")
    assert fleet.run(*arguments, code=2) == {}
    assert words in fleet.messages


def test_a_fleet_of_no_robots_is_no_success(fleet):
    assert fleet.run("restart", code=2) == {}
    assert "names no robots" in fleet.messages
