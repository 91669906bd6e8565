"""`boxpush markers`: the sheet of markers to print."""

import argparse
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import between
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import claimed_file
from boxpush_eval.overhead import ARENA_IDS, PAPERS_MM, ROBOT_IDS


def _ids(text: str) -> list[int]:
    ids: list[int] = []
    for piece in text.replace(",", " ").split():
        ends = sorted(map(between(ROBOT_IDS[0], ROBOT_IDS[-1]), piece.split("-", 1)))
        ids += range(ends[0], ends[-1] + 1)
    return ids


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--ids",
        nargs="*",
        type=_ids,
        default=[_ids("1-10")],
        metavar="N[-M]",
        help="the numbers that end the robots' namespaces (default 1-10)",
    )
    add("--no-arena", action="store_true", help="leave out the arena's four markers")
    add("--paper", type=str.lower, choices=PAPERS_MM, default="a4", help="(default a4)")
    add("--out", type=Path, default=Path("markers.pdf"), help="a new file (default markers.pdf)")


def run(options: argparse.Namespace) -> Outcome:
    ids = sorted({marker for some in options.ids for marker in some})
    if options.no_arena and not ids:
        raise UserError("there is nothing to print: give --ids, or leave out --no-arena.")
    if options.out.suffix.lower() != ".pdf":
        raise UserError(f"the sheet is a PDF: end --out in .pdf, as in {options.out}.pdf.")
    with claimed_file(options.out) as path:
        from boxpush_eval.overhead.output.sheet import write_sheet

        pages = write_sheet(path, ids, not options.no_arena, options.paper)
    arena_ids = [] if options.no_arena else list(ARENA_IDS)
    return Outcome(
        f"Wrote {path}. Print its {pages} page{'s' * (pages > 1)} at 100%, and check the ruler.",
        {"out": str(path), "pages": pages, "robot_ids": ids, "arena_ids": arena_ids},
    )
