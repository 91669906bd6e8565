"""What `provision` sends to the robots. It is checked here, before any robot is changed."""

import contextlib
import shutil
import tarfile
from pathlib import Path

from fleet_file import Host

from boxpush_core.errors import UserError
from boxpush_policy.onboard.robot import Robot, load_robot, robot_path

ROOT = Path(__file__).resolve().parents[1]
ROBOT_SOURCES = [
    "deploy/robot",
    "requirements/robot.txt",
    *(f"src/boxpush_{name}" for name in ("msgs", "core", "ros", "policy", "teleop")),
]


def pack_sources(path: Path) -> Path:
    def wanted(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        if Path(entry.name).name in ("__pycache__", "test"):
            return None
        # A Raspberry Pi keeps no time while it is off, and make distrusts files from the future.
        entry.mtime = 1
        entry.mode = 0o755 if entry.mode & 0o100 else 0o644
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
        return entry

    with tarfile.open(path, "w:gz", dereference=True) as archive:
        for source in ROBOT_SOURCES:
            archive.add(ROOT / source, source, filter=wanted)
    return path


def driver_packages(robot: Robot) -> list[str]:
    """Ubuntu's names for the ROS packages of the robot's drivers and their parameter files."""
    drivers = [driver for driver in (robot.camera, robot.base) if driver]
    names = {driver.package for driver in drivers}
    names |= {file.partition("/")[0] for driver in drivers for file in driver.parameter_files}
    names -= {"", "camera_ros"}  # An absolute path, and what build-camera compiles.
    return sorted("ros-jazzy-" + name.replace("_", "-") for name in names)


def stage(name: str, host: Host, fleet_folder: Path, scratch: Path) -> dict[str, object]:
    """Copies one robot's own files to `scratch`, and gives the variables that the tasks need."""
    staged = scratch / "robots" / name
    staged.mkdir(parents=True)
    with contextlib.chdir(fleet_folder):
        robot = load_robot(host.robot_file)
        shutil.copyfile(robot_path(host.robot_file), staged / "robot.yaml")
        if host.keystore:
            enclave = Path(host.keystore).expanduser().absolute() / "enclaves" / name
            if not enclave.is_dir():
                raise UserError(f"{enclave} is missing: make it with 'ros2 security'.")
            shutil.copytree(enclave, staged / name)
    return {
        "staged": str(staged),
        "driver_packages": driver_packages(robot),
        "is_pimouse": bool(robot.base and robot.base.package == "raspimouse"),
    }
