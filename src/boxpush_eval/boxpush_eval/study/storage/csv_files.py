"""runs.csv and models.csv: the ledger for a spreadsheet. A study with none starts from them."""

import contextlib
import csv
import io
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_eval.results.tables import as_text
from boxpush_eval.study.storage.rows import FORMAT_VERSION, KINDS, Row, parse


def _path(folder: Path, kind: type[Row]) -> Path:
    return folder / f"{kind.noun}s.csv"


def present(folder: Path) -> list[type[Row]]:
    return [kind for kind in KINDS if _path(folder, kind).exists()]


def read(folder: Path) -> Iterator[Row]:
    for kind in present(folder):
        path = _path(folder, kind)
        reader = csv.DictReader(io.StringIO(path.read_text("utf-8-sig", "surrogateescape")))
        try:
            lines = [(reader.line_num, line) for line in reader if any(line.values())]
        except csv.Error as error:
            raise UserError(f"{path}, line {reader.line_num}: {error}: restore it.") from None
        if not reader.fieldnames:
            raise UserError(f"{path} is empty: restore it, or remove it to do its jobs again.")
        if not {"job", "format_version"} <= set(reader.fieldnames):
            raise UserError(
                f"{path} holds no rows of a study: restore it, or save it again as UTF-8 with its "
                "header first, commas between the cells, and decimal points."
            )
        # The version comes last, so a line that a crash cut short has none.
        if lines and not lines[-1][1]["format_version"]:
            lines.pop()
        for number, line in lines:
            cells = {key: _unquoted(cell or "") for key, cell in line.items() if key}
            yield parse(kind, cells, f"{path}, line {number}")


def _unquoted(cell: str) -> str:
    return cell[1:] if as_text(cell[1:]) == cell else cell


def keep_originals(folder: Path) -> None:
    """Before the first export, since the files that a study starts from may hold notes."""
    for path in (_path(folder, kind) for kind in present(folder)):
        if not (copy := path.with_stem(f"{path.stem}-imported")).exists():
            with atomic(copy) as partial:
                shutil.copyfile(path, partial)


@contextlib.contextmanager
def exporting(folder: Path, rows: Iterable[Row]) -> Iterator[Callable[[Row], None]]:
    """Writes both files anew, and yields the function that adds a row to them."""
    with contextlib.ExitStack() as stack:
        writers = {}
        for kind in KINDS:
            path = _path(folder, kind)
            path.unlink(missing_ok=True)
            file = stack.enter_context(path.open("w", 1, "utf-8", "surrogateescape"))
            # Read-only, so that a spreadsheet saves notes elsewhere: here they would not last.
            path.chmod(path.stat().st_mode & ~0o222)
            writers[kind] = csv.writer(file, lineterminator="\n")
            writers[kind].writerow([*kind.model_fields, "format_version"])

        def export(row: Row) -> None:
            writers[type(row)].writerow([*(_cell(value) for _, value in row), FORMAT_VERSION])

        for row in rows:
            export(row)
        yield export


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        words = (each if isinstance(each, str) else f"{each:z.7g}" for each in value)
        value = " ".join(words).strip()
    return as_text(value)
