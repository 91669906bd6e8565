"""Each node's config/NAME_node.yaml says what the node declares, as ROS itself reads the file."""

import importlib
import re
import sys
from pathlib import Path

import pytest
from rclpy.node import Node

from boxpush_ros.node import parameters
from boxpush_ros.node.context import ros

NODES = sorted((Path(__file__).parents[1] / "src").glob("*/boxpush_*/nodes/*_node.py"))


class Declared(Exception):
    pass


def declared(path, monkeypatch):
    """The node's name and its defaults. It is cut short there, so it needs no model or terminal."""
    module = importlib.import_module(f"{path.parents[1].name}.nodes.{path.stem}")
    for runner in ("run_node", "run_nodes"):
        monkeypatch.setattr(module, runner, lambda make: make(), raising=False)

    def cut_short(_kind, values, _source):
        raise Declared(sys._getframe(1).f_locals["node"].get_name(), values)

    monkeypatch.setattr(parameters, "parse_settings", cut_short)
    with ros(), pytest.raises(Declared) as caught:
        module.main()
    return caught.value.args


@pytest.mark.parametrize("path", NODES, ids=lambda path: path.stem)
def test_a_nodes_file_holds_its_defaults(path, monkeypatch):
    name, defaults = declared(path, monkeypatch)
    file = path.parents[2] / "config" / f"{path.stem}.yaml"

    with ros(["--ros-args", "--params-file", str(file)]):
        for namespace in ("/", "/lab/mouse1"):
            reader = Node(
                name, namespace=namespace, automatically_declare_parameters_from_overrides=True
            )
            given = {key: it.value for key, it in reader.get_parameters_by_prefix("").items()}
            reader.destroy_node()
            for own in ("use_sim_time", "start_type_description_service"):
                given.pop(own, None)
            # ROS has no way to write "unset", so such a parameter stands in a comment.
            unset = re.findall(r"^ +# (\w+):", file.read_text(), re.MULTILINE)
            assert given | dict.fromkeys(unset) == defaults
