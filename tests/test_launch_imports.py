"""A robot's `ros2 launch` runs in the system's Python, which lacks the locked packages."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "src"


@pytest.mark.parametrize("path", sorted(SOURCE.glob("*/launch/*.py")), ids=lambda path: path.name)
def test_what_a_launch_file_imports_at_its_top_needs_only_the_standard_library(path):
    ours = re.findall(r"^(?:from|import) (boxpush[\w.]+)", path.read_text(), re.MULTILINE)
    program = "".join(f"import {module}\n" for module in ours)
    environment = {"PYTHONPATH": ":".join(map(str, SOURCE.iterdir()))}
    result = subprocess.run(
        [sys.executable, "-S", "-c", program], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
