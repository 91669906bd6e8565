"""The files that install boxpush agree with the lock, with the packages, and with each other."""

import re
import subprocess
import sys
import tarfile
import tomllib
from xml.etree import ElementTree

from packaging import tags
from packaging.utils import parse_wheel_filename

from programs import ROOT, needs

sys.path.append(str(ROOT / "deploy"))
from provisioning import pack_sources

ROBOT_PINS = set(re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements/robot.txt").read_text(), re.M))


def dependencies(package):
    manifest = ElementTree.parse(ROOT / "src" / package / "package.xml").getroot()
    return {entry.text: entry.tag for entry in manifest if entry.tag.endswith("depend")}


def built_up_to(package):
    ours = [key for key in dependencies(package) if key.startswith("boxpush_")]
    return {package}.union(*map(built_up_to, ours))


@needs("uv")
def test_the_requirements_are_in_step_with_the_lock(tmp_path):
    subprocess.run([ROOT / "requirements/export", tmp_path], check=True)
    for name in "robot.txt", "workstation.txt":
        in_step = (tmp_path / name).read_text() == (ROOT / "requirements" / name).read_text()
        assert in_step, "run requirements/export"


def test_a_robot_installs_nothing_for_training_simulation_or_windows():
    names = " ".join(name for name, _ in ROBOT_PINS)
    assert "ai-edge-litert" in names
    assert not re.search("tensorflow|keras|mujoco|qt|pygame|matplotlib", names)
    assert built_up_to("boxpush_policy") == {
        "boxpush_core",
        "boxpush_msgs",
        "boxpush_policy",
        "boxpush_ros",
    }


def test_every_package_of_a_robot_has_a_wheel_for_it():
    platforms = [
        f"manylinux_2_{glibc}_aarch64" for glibc in range(17, 40)
    ]  # Ubuntu 24.04 has 2.39.
    usable = {
        *tags.cpython_tags((3, 12), ["cp312"], [*platforms, "manylinux2014_aarch64"]),
        *tags.compatible_tags((3, 12), "cp312", platforms),
    }
    with_wheel = {
        (package["name"], package["version"])
        for package in tomllib.loads((ROOT / "uv.lock").read_text())["package"]
        for wheel in package.get("wheels", [])
        if usable & parse_wheel_filename(wheel["url"].rpartition("/")[2])[3]
    }
    assert ROBOT_PINS - with_wheel == set()


def test_provisioning_brings_all_that_the_robots_packages_depend_on(tmp_path):
    with tarfile.open(pack_sources(tmp_path / "sources.tar.gz")) as archive:
        sent = {name.split("/")[1] for name in archive.getnames() if name.startswith("src/")}
        assert archive.getmember("deploy/robot/motors-off").mode == 0o755
    assert sent == built_up_to("boxpush_policy") | built_up_to("boxpush_teleop")
    at_run, at_build = (
        set((ROOT / f"deploy/robot/apt-{when}.txt").read_text().split())
        for when in ("run", "build")
    )
    for package in sent:
        for key, kind in dependencies(package).items():
            if key not in sent and kind != "test_depend":
                installed = at_run | at_build if kind.startswith("build") else at_run
                assert {key, "ros-jazzy-" + key.replace("_", "-")} & installed, key


def test_rosdep_brings_all_that_the_workflow_imports_in_the_workstations_image():
    workflow = (ROOT / ".github/workflows/ci.yaml").read_text()
    (imported,) = re.findall(r"boxpush-workstation python3 -c 'import (.*)'", workflow)
    declared = {key for package in (ROOT / "src").iterdir() for key in dependencies(package.name)}
    assert set(imported.split(", ")) - declared == set()


@needs("ansible-playbook")
def test_the_provisioning_playbook_is_well_formed(tmp_path, monkeypatch):
    monkeypatch.setenv("ANSIBLE_HOME", str(tmp_path))
    command = ["ansible-playbook", "--syntax-check", "-i", "fleet.example.yaml"]
    result = subprocess.run(
        [*command, "playbooks/provision.yaml"],
        cwd=ROOT / "deploy",
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
