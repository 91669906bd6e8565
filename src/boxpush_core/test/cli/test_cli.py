import argparse
import json
import os
import signal
import subprocess
import sys
import types
from pathlib import Path

import pytest

from boxpush_core import cli
from boxpush_core.cli.arguments import between
from boxpush_core.errors import UserError
from sample_bags import plain_bag


@pytest.fixture
def call(monkeypatch, capfd):
    """Runs `boxpush try ARGUMENTS` for a verb with the given `run`."""

    def call(run, *arguments):
        verb = types.SimpleNamespace(
            add_arguments=lambda parser: parser.add_argument("--runs", type=between(1, 9)), run=run
        )
        monkeypatch.setattr(cli, "installed_verbs", lambda: {"try": ("package", "a test")})
        monkeypatch.setitem(sys.modules, "package.verbs.try", verb)
        return cli.main(["try", *arguments]), *capfd.readouterr()

    return call


def noisy(options):
    print("from Python")
    os.write(1, b"from C\n")
    return cli.Outcome("done", {"runs": options.runs}, 3)


def test_stdout_holds_the_result_and_nothing_else(call):
    assert call(noisy) == (3, "done\n", "from Python\nfrom C\n")
    assert json.loads(call(noisy, "--runs", "2", "--json")[1]) == {"runs": 2}


def test_a_path_that_is_not_utf8_does_not_cost_the_result(call):
    assert call(lambda _: cli.Outcome(os.fsdecode(b"caf\xe9"), {}))[:2] == (0, "caf\\udce9\n")


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [
        (UserError("no bag: name one."), 2, "no bag: name one."),
        (UserError("no bag 'a\nb\x1b[2J'."), 2, r"'a\nb\x1b[2J'"),
        (PermissionError(13, "Permission denied", "a.mcap"), 2, "a.mcap: Permission denied"),
        (OSError(28, "No space left on device"), 2, "left on device: free some space"),
        (ModuleNotFoundError(name="keras"), 2, "'keras'"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_what_the_user_can_fix_is_one_line(call, error, code, words):
    def run(_):
        raise error

    exit_code, stdout, stderr = call(run)
    assert (exit_code, stdout, stderr.count("\n")) == (code, "", 1)
    assert words in stderr


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
@pytest.mark.parametrize(("before", "code"), [(signal.SIG_DFL, 130), (signal.SIG_IGN, 0)])
def test_a_hang_up_or_a_kill_unwinds_the_verb_unless_ignored(call, request, number, before, code):
    def run(_):
        signal.raise_signal(number)
        return cli.Outcome("done", {})

    original = signal.signal(number, before)
    request.addfinalizer(lambda: signal.signal(number, original))
    assert call(run)[0] == code


@pytest.mark.parametrize("value", ["0", "10", "2.5", "nan", ""])
def test_a_number_out_of_range_names_the_range(call, value):
    exit_code, _, stderr = call(noisy, "--runs", value)
    assert exit_code == 2
    assert "a whole number from 1 to 9" in stderr


def test_a_point_that_may_mark_thousands_is_refused_only_where_they_fit():
    with pytest.raises(argparse.ArgumentTypeError, match=r"write 1\.2 or 1200"):
        between(0.2, 36_000.0)("1.200")
    assert (between(0.0, 2.0)("1.200"), between(0.2, 36_000.0)("6.123")) == (1.2, 6.123)


def test_an_unknown_verb_lists_the_known_ones(boxpush):
    assert "inspect" in boxpush.refusal("inspct")


def test_help_imports_nothing_heavy():
    script = """
import contextlib, sys
from boxpush_core import cli
for arguments in ([], ["inspect", "--help"]):
    with contextlib.suppress(SystemExit):
        cli.main(arguments)
assert not {"numpy", "pydantic", "rclpy"} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    modules = Path(__file__).parents[3].glob("*/boxpush_*/verbs/[a-z]*.py")
    assert all(f"\n  {module.stem} " in result.stdout for module in modules)


def test_a_package_of_ones_own_adds_a_verb(boxpush, tmp_path, monkeypatch):
    verbs = tmp_path / "site/boxpush_lab/verbs"
    verbs.mkdir(parents=True)
    (verbs / "__init__.py").write_text('VERBS = {"greet": "say hello"}')
    (verbs / "greet.py").write_text(
        "from boxpush_core.cli import Outcome\n"
        "def add_arguments(parser): parser.add_argument('name')\n"
        "def run(options): return Outcome('', {'hello': options.name})\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    assert "say hello" in boxpush("--help").stdout
    assert boxpush.json("greet", "lab") == {"hello": "lab"}


def test_a_reader_that_leaves_early_causes_no_error(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = ["boxpush", "inspect", "--bags", plain_bag(tmp_path / "bag")]
    result = subprocess.run(command, cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, b"")
