import shutil
import subprocess
import sys

import pytest

from boxpush_core.cli.extras import EXTRAS
from programs import ROOT

BARE = """
import sys

class Missing:
    def find_spec(self, name, *_):
        if name in {modules}:
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, Missing())
from boxpush_core.cli import main
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("evaluate", "sim"),
        ("collect --kind single --samples 10 --out bag", "sim"),
        ("report .", "reports"),
    ],
)
def test_a_bare_install_is_told_of_the_one_extra_that_is_enough(tmp_path, command, extra):
    shutil.copy(ROOT / "tests/stored/v1/results.json", tmp_path)
    script = BARE.format(modules=[name for names in EXTRAS.values() for name in names])
    arguments = [sys.executable, "-c", script, *command.split()]

    result = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)

    assert result.returncode == 2
    assert f"add the extra boxpush[{extra}]" in result.stderr
