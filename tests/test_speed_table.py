"""The benchmark's bookkeeping. Its rows are made up, so nothing is timed."""

import importlib
import shutil
import sys
import types

import pytest

from programs import ROOT


@pytest.fixture
def speed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.setattr("os.environ", {})
    module = importlib.import_module("speed")
    shutil.copy(module.PAGE, tmp_path)
    monkeypatch.setattr(module, "PAGE", tmp_path / "speed.md")
    monkeypatch.setattr(module, "RESULTS", tmp_path / "speed.json")
    monkeypatch.setattr(module, "setting", lambda: {"machine": "an abacus", "commit": "abc"})
    return module


def test_rows_are_merged_resumed_and_kept_when_another_fails(speed, monkeypatch):
    from rows import Cost, Row

    def run(*arguments, **peer_seconds):
        for name, seconds in peer_seconds.items():

            def measure(_, name=name, seconds=seconds):
                return [Row(f"our {name}", Cost(0.5), "a peer", Cost(float(seconds)), target=2)]

            monkeypatch.setitem(sys.modules, f"rows.{name}", types.SimpleNamespace(measure=measure))
        monkeypatch.setattr(sys, "argv", ["speed.py", *peer_seconds, *arguments])
        return speed.main()

    before = speed.PAGE.read_text()
    assert run(bags=1) == 0
    assert speed.PAGE.read_text() == before
    assert run("--save", jpeg="broken", bags=0.999) == 1
    assert run("--save", "--resume", jpeg=1.5, bags=7) == 0

    page = speed.PAGE.read_text()
    assert [line.split(" | ")[:5:4] for line in page.splitlines() if "| our " in line] == [
        ["| our jpeg", "3.0x"],
        ["| our bags", "**1.9x**"],
    ]
    assert page.endswith(before[before.index("<!-- to here -->") :])
