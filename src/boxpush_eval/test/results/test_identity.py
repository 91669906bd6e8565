import pytest

from boxpush_core.arena import load_arena
from boxpush_eval.results.identity import arena_sha256, code_sha256

FILES = {
    "__init__.py": "",
    "main.py": '"""Drives."""\ndef drive():\n    from boxpush_toy.parts import wheel\n',
    "parts/__init__.py": "from boxpush_toy import _fast",
    "parts/wheel.py": "RADIUS_M = 0.024",
    "parts/robot.yaml": "tread_m: 0.09",
    "_fast.cpython-311.so": "machine code",
    "window.py": "TITLE = 'toy'",
}


@pytest.fixture
def sha256_with(tmp_path_factory, monkeypatch):
    def sha256_with(changes):
        folder = tmp_path_factory.mktemp("installed")
        (folder / "boxpush_toy/parts").mkdir(parents=True)
        for name, text in (FILES | changes).items():
            (folder / "boxpush_toy" / name).write_text(text)
        monkeypatch.syspath_prepend(folder)
        return code_sha256.__wrapped__("boxpush_toy.main")

    return sha256_with


@pytest.mark.parametrize(
    ("changes", "matters"),
    [
        ({"parts/wheel.py": "RADIUS_M = 0.025"}, True),
        ({"parts/robot.yaml": "tread_m: 0.1"}, True),
        ({"_fast.cpython-311.so": "other machine code"}, True),
        ({"__init__.py": "SPEED_M_S = 0"}, True),
        ({"parts/wheel.py": '"""A wheel."""\n\nRADIUS_M = (\n    0.024  # measured\n)'}, False),
        ({"window.py": "TITLE = 'another'"}, False),
    ],
)
def test_code_is_known_by_all_that_it_runs_and_nothing_else(sha256_with, changes, matters):
    assert (sha256_with(changes) != sha256_with({})) == matters


def test_an_arena_is_known_by_its_layout():
    arena = load_arena()
    other_defaults = arena.defaults.model_copy(update={"seconds": 5})

    assert arena_sha256(arena.model_copy(update={"defaults": other_defaults})) == arena_sha256(
        arena
    )
    assert arena_sha256(arena.model_copy(update={"size_m": (9, 9)})) != arena_sha256(arena)
