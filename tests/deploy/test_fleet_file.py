"""fleet.yaml, and what provisioning makes of it."""

import sys

import jinja2
import pytest

from boxpush_core.errors import UserError
from programs import ROOT

sys.path.append(str(ROOT / "deploy"))
from fleet_file import EXAMPLE, load_fleet
from provisioning import stage


@pytest.fixture
def fleet(tmp_path):
    def fleet(shared="", own="", robots="", top="", name="mouse1"):
        (tmp_path / "fleet.yaml").write_text(
            f"{top}\nrobots:\n  {robots}\n  vars:\n    ansible_user: ubuntu\n    {shared}\n"
            f"  hosts:\n    {name}:\n      {own}\n    mouse2:\n"
        )
        return load_fleet(tmp_path / "fleet.yaml")

    return fleet


def test_the_example_is_right_with_all_its_options_on(tmp_path):
    (tmp_path / "all.yaml").write_text(EXAMPLE.read_text().replace("\n    # ", "\n    "))
    assert load_fleet(tmp_path / "all.yaml")["mouse02"].keystore == "keystore"


def test_a_robots_own_settings_beat_the_shared_ones(fleet):
    hosts = fleet(shared="ros_domain_id: 010", own="ros_domain_id: 0").values()
    assert [(host.ros_domain_id, host.ansible_user) for host in hosts] == [
        (0, "ubuntu"),
        (10, "ubuntu"),
    ]


@pytest.mark.parametrize("written", ["[192.0.2.1, 192.0.2.8/29]", "192.0.2.1, 192.0.2.8/29"])
def test_the_labs_computers_are_addresses_or_networks(fleet, written):
    networks = fleet(shared=f"lab_computers: {written}")["mouse1"].lab_computers
    assert list(map(str, networks)) == ["192.0.2.1/32", "192.0.2.8/29"]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ({"shared": "key_store: keys"}, "vars: unknown key 'key_store': did you mean 'keystore'"),
        ({"own": "ansible_hots: 192.0.2.1"}, "mouse1: .* did you mean 'ansible_host'"),
        ({"robots": "keystore: keys"}, "robots: unknown key 'keystore'"),
        ({"top": "keystore: keys"}, "unknown key 'keystore'"),
        ({"shared": "keystore:"}, "name the keystore's folder"),
        ({"shared": "lab_computers:"}, "list the addresses"),
        ({"shared": "lab_computers: [laptop.local]"}, "lab_computers.*laptop.local"),
        ({"shared": "lab_computers: [192.0.2.7/24]"}, "lab_computers.*192.0.2.7/24"),
        ({"shared": "ros_domain_id: 102"}, "ros_domain_id.*101"),
        ({"shared": "unattended_s: 10 min"}, "unattended_s"),
        ({"name": "mouse-1"}, "no ROS namespace"),
        ({"name": "mouse2"}, "duplicate key"),
    ],
)
def test_a_mistake_is_refused_at_every_level(fleet, mistake, words):
    with pytest.raises(UserError, match=words):
        fleet(**mistake)


def provisioned(host, folder):
    """The robot's variables, and the text of every file that the templates make."""
    variables = host.model_dump(exclude_none=True) | stage("mouse1", host, folder, folder / "tmp")
    loader = jinja2.FileSystemLoader(ROOT / "deploy/playbooks/templates")
    templates = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)
    files = {
        name: templates.get_template(name).render(variables, inventory_hostname="mouse1")
        for name in templates.list_templates()
    }
    return variables, files


def test_a_pi_mouse_loads_its_module_from_the_unit_only(fleet, tmp_path):
    variables, files = provisioned(fleet(own="unattended_s: 600")["mouse1"], tmp_path)
    assert variables["driver_packages"] == ["ros-jazzy-raspimouse"]
    assert "\nblacklist rtmouse" in files["blacklist-rtmouse.conf"]
    assert "modprobe --all mcp320x rtmouse" in files["boxpush.service"]
    assert "mcp3204" in files["config.txt"]
    assert "BOXPUSH_UNATTENDED_S=600.0" in files["robot.env"]


def test_a_turtlebot_gets_its_own_driver_and_not_the_pi_mouses(fleet, tmp_path):
    variables, files = provisioned(fleet(own="robot_file: turtlebot3")["mouse1"], tmp_path)
    assert variables["driver_packages"] == [
        "ros-jazzy-turtlebot3-bringup",
        "ros-jazzy-turtlebot3-node",
    ]
    assert not variables["is_pimouse"]
    assert "rtmouse" not in files["boxpush.service"] and "spi" not in files["config.txt"]
    assert "ExecStartPre=+nft" in files["boxpush.service"]


def test_a_robots_files_are_found_from_the_fleets_whatever_their_names(fleet, tmp_path):
    (tmp_path / "$HOME {{ x }}.yaml").write_text("max_linear: 0.1")
    host = fleet(own="robot_file: $HOME {{ x }}.yaml", shared="keystore: $USER")["mouse1"]
    with pytest.raises(UserError, match="enclaves/mouse1 is missing"):
        stage("mouse1", host, tmp_path, tmp_path / "first")
    (tmp_path / "$USER/enclaves/mouse1").mkdir(parents=True)
    (tmp_path / "$USER/enclaves/mouse1/key.pem").write_text("key")
    variables, files = provisioned(host, tmp_path)
    staged = tmp_path / variables["staged"]
    assert (staged / "robot.yaml").read_text() == "max_linear: 0.1"
    assert (staged / "mouse1/key.pem").read_text() == "key"
    assert "ROS_SECURITY_STRATEGY=Enforce" in files["robot.env"]
