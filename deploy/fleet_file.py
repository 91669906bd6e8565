"""fleet.yaml, checked at every level. Ansible would pass over a key that it does not know."""

import re
from pathlib import Path
from typing import Any

import pydantic

from boxpush_core.errors import UserError
from boxpush_core.files.settings import Settings, nearest, parse_settings, read_yaml
from boxpush_policy.driving.timing import MAX_UNATTENDED_S

EXAMPLE = Path(__file__).resolve().with_name("fleet.example.yaml")


class Host(Settings):
    """One robot's settings, or under `vars` those of all."""

    ros_domain_id: int = pydantic.Field(default=0, ge=0, le=101)
    robot_file: str = "pimouse"
    keystore: str | None = None
    lab_computers: list[pydantic.IPvAnyNetwork] | None = pydantic.Field(default=None, min_length=1)
    unattended_s: float | None = pydantic.Field(default=None, gt=0, le=MAX_UNATTENDED_S)
    # For robots that were set up by hand.
    boxpush_prefix: str = "/opt/boxpush"
    boxpush_home: str | None = None
    ansible_host: str | None = pydantic.Field(default=None, pattern=r"^[\w:][\w.:%-]*$")
    ansible_user: str | None = pydantic.Field(default=None, pattern=r"^\w[\w.-]*$")
    ansible_port: int | None = pydantic.Field(default=None, ge=1, le=65535)
    ansible_become: bool | None = None
    ansible_python_interpreter: str | None = None
    ansible_remote_tmp: str | None = None
    ansible_ssh_common_args: str | None = None
    ansible_ssh_private_key_file: str | None = None

    @pydantic.field_validator("lab_computers", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        if value is None:  # Taken as not given, this would shut the lab's other computers out.
            raise ValueError("list the addresses, or remove the key")
        return re.split(r"[,;\s]+", value.strip()) if isinstance(value, str) else value

    @pydantic.field_validator("keystore", mode="before")
    @classmethod
    def _not_blank(cls, value: Any) -> Any:
        if not value:  # Taken as not given, this would leave SROS2 off.
            raise ValueError("name the keystore's folder, or remove the key")
        return value


class _Robots(Settings):
    vars: Host | None = None
    hosts: dict[str, Host | None] | None = None


class _File(Settings):
    robots: _Robots = _Robots()


def load_fleet(path: Path) -> dict[str, Host]:
    """Each robot's settings, with the shared ones filled in."""
    fix = f"write it like {EXAMPLE}, or give another with --fleet."
    if not path.is_file():
        raise UserError(f"{path} is no file: {fix}")
    robots = parse_settings(_File, read_yaml(path, as_written=True), path).robots
    if not robots.hosts:  # Ansible would report success.
        raise UserError(f"{path} names no robots: {fix}")
    fleet = {}
    for name, own in robots.hosts.items():
        if not re.fullmatch("[A-Za-z](_?[A-Za-z0-9])*", name):
            raise UserError(
                f"{path}: {name!r} is no ROS namespace: use letters, digits and _, as in mouse07."
            )
        own = own or Host()
        given = {key: getattr(own, key) for key in own.model_fields_set}
        fleet[name] = (robots.vars or Host()).model_copy(update=given)
        if not fleet[name].ansible_user:
            raise UserError(f"{path}: {name} has no ansible_user: add one under 'vars'.")
    return fleet


def choose(fleet: dict[str, Host], typed: list[str]) -> dict[str, Host]:
    names = [name.strip("/ ") for words in typed for name in words.split(",")]
    for name in names:
        if not name:  # As from an unset variable.
            raise UserError("--robots has an empty name: name the robots, or leave --robots out.")
        if name not in fleet:
            raise UserError(f"the fleet has no {name!r}: did you mean {nearest(name, [*fleet])}?")
    return {name: fleet[name] for name in names}
