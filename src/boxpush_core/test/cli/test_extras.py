import re
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from boxpush_core.cli.extras import EXTRAS, how_to_install


@pytest.mark.parametrize("extra", EXTRAS)
def test_each_extra_brings_exactly_the_modules_named_for_it(extra):
    project = tomllib.loads((Path(__file__).parents[4] / "pyproject.toml").read_text())["project"]
    listed = {re.match(r"[\w-]+", line)[0] for line in project["optional-dependencies"][extra]}
    providers = packages_distributions()

    provided = [{n.lower().replace("_", "-") for n in providers[name]} for name in EXTRAS[extra]]

    assert all(names & listed for names in provided)
    assert listed - {"boxpush"} <= set().union(*provided)


@pytest.mark.parametrize(
    ("module", "advice"),
    [("keras.layers", "boxpush[train]"), ("rclpy", "ROS 2"), ("boxpush_msgs.msg", "ROS 2")],
)
def test_the_advice_fits_the_module(module, advice):
    assert advice in how_to_install(module)
