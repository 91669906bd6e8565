"""The study's own record: a line of JSON for each finished training and run."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_eval.study.storage.rows import FORMAT_VERSION, KINDS, Row, parse


def read(path: Path) -> Iterator[Row]:
    kinds = {kind.noun: kind for kind in KINDS}
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                values = json.loads(line)
                kind = kinds[values["kind"]]
            except (ValueError, KeyError, TypeError, RecursionError):
                # A crash may have cut the last line short. Its job is then done again.
                if not line.endswith(b"\n") or line.isspace():
                    continue
                raise UserError(
                    f"{path}, line {number} is damaged: remove that line to do its job again."
                ) from None
            yield parse(kind, values, f"{path}, line {number}")


def write(path: Path, rows: Iterable[Row]) -> None:
    with atomic(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.writelines(map(_line, rows))


def append(path: Path, row: Row) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(_line(row))
        file.flush()
        os.fsync(file.fileno())


def _line(row: Row) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, "kind": row.noun} | dict(row)) + "\n"
