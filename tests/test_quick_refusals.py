import subprocess
import sys

from mistakes import WRONG_VALUES, prepare

SCRIPT = """
import sys
from boxpush_core import cli
slow = {"tensorflow", "mujoco", "matplotlib", "scipy", "PyQt5", "dask", "rclpy"}
for line in sys.argv[1:]:
    assert cli.main(line.split()) == 2, line
    assert not slow & set(sys.modules), line
"""


def test_wrong_paths_and_names_are_refused_before_any_slow_import(tmp_path):
    prepare(tmp_path)
    command = [sys.executable, "-c", SCRIPT, *WRONG_VALUES]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    lines = result.stderr.splitlines()
    assert len(lines) == len(WRONG_VALUES)
    assert all("missing" in line or "taken" in line for line in lines)
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
