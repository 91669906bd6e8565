"""The markers as a PDF at true size. All lengths here are millimetres from the page's middle."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path as Outline

from boxpush_core.description import pimouse
from boxpush_core.files.outputs import atomic
from boxpush_eval import overhead
from boxpush_eval.overhead.detection.markers import CELLS, marker_cells
from boxpush_eval.overhead.geometry.landmarks import rectangle

_MM_AN_INCH = 25.4
_FAINT = "0.6"  # Print on a card must not disturb its white border.
_CORNERS = ("top left", "top right", "bottom right", "bottom left")


def write_sheet(path: Path, robot_ids: Iterable[int], arena: bool, paper: str) -> int:
    """Returns the number of pages."""
    ids = list(robot_ids)
    content = io.BytesIO()  # Matplotlib hides a full disk behind an error of its own.
    with PdfPages(content) as pdf:
        for marker, corner in zip(overhead.ARENA_IDS, _CORNERS, strict=True) if arena else ():
            axes = _page(paper)
            sizes_m = overhead.ARENA_MARKER_M, overhead.ARENA_CARD_M
            _card(axes, marker, (0, 30), *sizes_m, f"{marker}: arena, {corner}")
            _ruler(axes, (-50, -85), (50, -85))
            pdf.savefig(axes.figure)
        for first in range(0, len(ids), 2):
            axes = _page(paper)
            sizes_m = pimouse().marker.size_m, pimouse().marker.card_m
            for marker, y in zip(ids[first : first + 2], (64, -64), strict=False):
                _card(axes, marker, (-20, y), *sizes_m, f"↑ front of robot {marker} ↑")
            _ruler(axes, (65, -50), (65, 50))
            pdf.savefig(axes.figure)
        pages = int(pdf.get_pagecount())
    with atomic(path) as partial:
        partial.write_bytes(content.getvalue())
    return pages


def _page(paper: str) -> Axes:
    width, height = overhead.PAPERS_MM[paper]
    axes = Figure(figsize=(width / _MM_AN_INCH, height / _MM_AN_INCH)).add_axes((0, 0, 1, 1))
    axes.set(xlim=(-width / 2, width / 2), ylim=(-height / 2, height / 2))
    axes.set_axis_off()
    return axes


def _card(
    axes: Axes, marker: int, centre: tuple[int, int], marker_m: float, card_m: float, label: str
) -> None:
    cell = 1000 * marker_m / CELLS
    rows, columns = np.nonzero(marker_cells(marker) == 0)
    middles = centre + cell * (np.c_[columns, rows] - (CELLS - 1) / 2) * (1, -1)
    # One outline for all black cells, so that no hairline shows between them.
    black = Outline.make_compound_path_from_polys(np.array([rectangle(m, cell) for m in middles]))
    axes.add_patch(PathPatch(black, facecolor="black", linewidth=0))
    axes.add_patch(Polygon(rectangle(centre, 1000 * card_m), fill=False, color=_FAINT, lw=0.4))
    axes.text(centre[0], centre[1] + 500 * card_m - 2, label, color=_FAINT, ha="center", va="top")


def _ruler(axes: Axes, start: tuple[int, int], end: tuple[int, int]) -> None:
    upright = start[0] == end[0]
    ticks = np.linspace(start, end, 11)
    axes.plot(*ticks.T, color="black", linewidth=0.6, marker="_" if upright else "|")
    x, y = np.mean([start, end], axis=0) + ((10, 0) if upright else (0, -10))
    text = "This line must be 100 mm: print at 100%, not 'fit to page'.\nUse matt paper."
    axes.text(
        x, y, f"{text} Cut along the grey line.", ha="center", va="center", rotation=90 * upright
    )
