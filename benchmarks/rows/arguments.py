"""How soon `boxpush` gives help, or refuses its arguments."""

from pathlib import Path

from boxpush_core.cli import installed_verbs
from mistakes import WRONG_VALUES, prepare
from rows import Cost, Row
from rows.timing import time_command

LIMIT_S = 0.3


def _slowest(what: str, lines: list[str], folder: Path, exit_code: int) -> Row:
    def once(line: str) -> Cost:
        return time_command(["boxpush", *line.split()], folder, exit_code)

    # The better of two runs finds the slowest few, and those get three more.
    suspects = sorted(lines, key=lambda line: min(once(line), once(line)))[-3:]
    cost, line = max((sorted(once(line) for _ in range(3))[1], line) for line in suspects)
    work = f"the slowest of {len(lines)} {what}: `boxpush {line}`"
    return Row(work, cost, "a time limit", Cost(LIMIT_S), 1)


def measure(folder: Path) -> list[Row]:
    prepare(folder)
    helps = ["--help", *(f"{verb} --help" for verb in installed_verbs())]
    mistakes = ["missing", *(f"{verb} --missing" for verb in installed_verbs()), *WRONG_VALUES]
    return [_slowest("help texts", helps, folder, 0), _slowest("mistakes", mistakes, folder, 2)]
