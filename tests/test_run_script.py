import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def refusal(checkout):
    """With no compiler, so that no call gets as far as installing."""
    for name in ("run", "uv.lock", ".python-version"):
        shutil.copy(ROOT / name, checkout)
    settings = os.environ | {"CXX": "no-such-compiler"}
    result = subprocess.run(
        [checkout / "run", "demo"], env=settings, capture_output=True, text=True
    )
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    return line


@pytest.mark.parametrize("folder", [".venv", "install"])
def test_a_users_own_environment_or_build_is_not_deleted(tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "mine").touch()

    assert f"{folder} was not made by ./run" in refusal(tmp_path)
    assert (tmp_path / folder / "mine").exists()


def test_a_missing_compiler_is_named_and_an_interrupted_set_up_begins_again(tmp_path):
    assert "no C++ compiler" in refusal(tmp_path)
    (tmp_path / ".venv").mkdir()

    assert "no C++ compiler" in refusal(tmp_path)
    assert not (tmp_path / ".venv").exists()
