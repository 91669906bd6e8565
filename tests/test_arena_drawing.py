import runpy

import pytest

from boxpush_core.arena import load_arena
from programs import ROOT

draw = runpy.run_path(str(ROOT / "hardware/draw_arena.py"))["draw"]


def words(arena):
    return "\n".join(text.get_text() for axes in draw(arena).axes for text in axes.texts)


def test_the_drawing_takes_its_figures_from_the_arena():
    arena = load_arena()
    assert "28 orange boxes: 80 × 80 × 100" in words(arena)
    assert {"4000", "3000", "1500", "1000"} <= set(
        words(arena.model_copy(update={"size_m": (4.0, 3.0)})).splitlines()
    )


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("src/boxpush_core/*/arenas/*.yaml")), ids=lambda path: path.stem
)
def test_every_shipped_arena_can_be_drawn(path):
    arena = load_arena(path.stem)
    assert all(f"{kind.count} {kind.name} boxes" in words(arena) for kind in arena.boxes)
