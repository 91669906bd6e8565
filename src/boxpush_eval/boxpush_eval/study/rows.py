"""runs.csv and models.csv: all that a study keeps of its finished jobs."""

import csv
import io
import itertools
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import pydantic

from boxpush_core.errors import UserError
from boxpush_core.outputs import atomic
from boxpush_eval.report.files import as_text
from boxpush_eval.results import Run

FORMAT_VERSION = 1
REPLACED = "replaced"  # the folder for files that held more than their rows

Series = Annotated[
    tuple[float, ...],
    pydantic.BeforeValidator(lambda cell: cell.split() if isinstance(cell, str) else cell),
    pydantic.PlainSerializer(lambda values: " ".join(f"{value:z.7g}" for value in values)),
]


class Row(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False)
    file_name: ClassVar[str]
    job: str
    policy: str  # the name under which the job was first done


class ModelRow(Row):
    file_name = "models.csv"
    training_seed: int
    encoder: str
    samples: int
    linear_error_m_s: float
    angular_error_rad_s: float
    int8_difference: float
    # On the held-out samples, after each epoch.
    cloning_loss: Series
    entropy: Series
    batch_entropy: Series
    model_sha256: str
    cpu_s: float
    code: str


class RunRow(Row):
    file_name = "runs.csv"
    training_seed: int
    task: str
    steady: bool
    robots: int
    seed: int
    boxes: int
    limit_s: float
    seconds: float = pydantic.Field(gt=0)
    boxes_per_minute: float  # for a spreadsheet; never read
    robots_lost: int
    travel_m: float
    delivery_times_s: Series
    model_sha256: str  # empty for a scripted driver
    cpu_s: float
    code: str

    def as_run(self, condition: str) -> Run:
        kept = "task", "steady", "robots", "seed", "boxes", "limit_s", "seconds", "robots_lost"
        return Run(
            condition=condition,
            delivery_times_s=self.delivery_times_s,
            travel_m=self.travel_m,
            model_sha256=self.model_sha256 or None,
            **{key: getattr(self, key) for key in kept},
        )


AnyRow = TypeVar("AnyRow", bound=Row)


def read(kind: type[AnyRow], folder: Path) -> list[AnyRow]:
    path = folder / kind.file_name
    if not path.exists():
        return []
    fix = "restore the file as it was written, or remove that line to do its job again"
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        separator = max(",;\t", key=file.readline().count)
        file.seek(0)
        reader = csv.DictReader(file, delimiter=separator)
        try:
            lines = [(reader.line_num, line) for line in reader if any(line.values())]
        except csv.Error as error:
            raise UserError(f"{path}, line {reader.line_num}: {error}: {fix}.") from None
    if not {"job", "format_version"} <= set(reader.fieldnames or ()):
        raise UserError(f"{path} holds no rows of a study: restore it, or choose another --out.")
    # The version comes last, so a line that a crash cut short has none.
    if lines and not lines[-1][1]["format_version"]:
        lines.pop()
    rows = []
    for number, line in lines:
        cells = {key: _as_written(key, cell or "") for key, cell in line.items() if key}
        try:
            if float(cells["format_version"]) > FORMAT_VERSION:
                raise UserError(f"{path} was written by a newer boxpush: upgrade this one.")
            rows.append(kind.model_validate(cells))
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            cause = f"{first['loc'][0]}: {first['msg']}"
            raise UserError(f"{path}, line {number}: {cause}: {fix}.") from None
        except ValueError:
            raise UserError(f"{path}, line {number} has no format_version: {fix}.") from None
    return rows


def _as_written(key: str, cell: str) -> str:
    if as_text(cell[1:]) == cell:
        cell = cell[1:]
    # A spreadsheet may save decimal commas. Only a task's name can have a comma of its own.
    return cell if key == "task" else cell.replace(",", ".")


def _cells(row: Row) -> list[Any]:
    return [*map(as_text, row.model_dump().values()), FORMAT_VERSION]


def write(kind: type[AnyRow], rows: Iterable[AnyRow], folder: Path) -> None:
    """Keeps a copy of a file that has anything else, such as someone's notes or sums."""
    path, text = folder / kind.file_name, io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*kind.model_fields, "format_version"])
    writer.writerows(map(_cells, rows))
    content = text.getvalue().encode()
    if path.exists() and not content.startswith(path.read_bytes().rpartition(b"\n")[0]):
        (folder / REPLACED).mkdir(exist_ok=True)
        copies = (folder / REPLACED / f"{path.stem}-{number}.csv" for number in itertools.count(1))
        shutil.copy(path, next(copy for copy in copies if not copy.exists()))
    with atomic(path) as partial:
        partial.write_bytes(content)


def append(row: Row, folder: Path) -> None:
    with (folder / row.file_name).open("a", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerow(_cells(row))
        file.flush()
        os.fsync(file.fileno())
