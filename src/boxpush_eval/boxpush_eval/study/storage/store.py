"""A study's folder: which jobs it has done, and which are left."""

import contextlib
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from boxpush_core.errors import UserError
from boxpush_core.files.outputs import locked
from boxpush_eval.study import LEDGER
from boxpush_eval.study.planning.jobs import Code, Job, Running, Training
from boxpush_eval.study.storage import csv_files, ledger
from boxpush_eval.study.storage.rows import ModelRow, Row, RunRow

RECORD = "job.json"  # in a dataset's or a model's folder
UNFINISHED = "unfinished"


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out.expanduser().resolve()
        if self.out.is_file():
            raise UserError(f"{out} is a file: give --out a folder.")
        self._ledger = self.out / LEDGER
        self._read()

    def _read(self) -> None:
        self.rows: list[Row] = []  # as they were added
        self._models: dict[str, ModelRow] = {}
        self._runs: dict[tuple[str, str], RunRow] = {}
        for row in ledger.read(self._ledger) if self._ledger.exists() else csv_files.read(self.out):
            self._note(row)

    def _note(self, row: Row) -> None:
        self.rows.append(row)
        if isinstance(row, ModelRow):
            self._models[row.job] = row
        elif isinstance(row, RunRow):
            self._runs[row.job, row.model_sha256] = row

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Makes the folder if need be, and keeps other runs out of it."""
        out = self.out
        out.mkdir(parents=True, exist_ok=True)
        with locked(out, f"a study or another verb is running in {out}: wait for it, or stop it."):
            self._read()
            if not self._ledger.exists():
                if any(out.iterdir()) and not csv_files.present(out):
                    raise UserError(
                        f"{out} is not empty, and holds no study: choose another --out."
                    )
                csv_files.keep_originals(out)
            ledger.write(self._ledger, self.rows)  # Anew, so that no row follows half a line.
            (out / UNFINISHED).mkdir(exist_ok=True)
            try:
                with csv_files.exporting(out, self.rows) as self._export:
                    yield
            finally:
                shutil.rmtree(out / UNFINISHED, ignore_errors=True)

    def add(self, row: Row) -> None:
        """Only while `writing`."""
        ledger.append(self._ledger, row)
        self._note(row)
        self._export(row)

    @property
    def codes(self) -> list[Code]:
        """Each code that has made rows here, the latest first."""
        rows = (row for row in reversed(self.rows) if isinstance(row, ModelRow | RunRow))
        return list(dict.fromkeys(row.code_hashes for row in rows))

    def model_row(self, job: Training) -> ModelRow | None:
        return self._models.get(job.id)

    def run_row(self, job: Running) -> RunRow | None:
        """Only of the latest model: trained again on another CPU, a policy is another policy."""
        if job.training is None:
            return self._runs.get((job.id, ""))
        model = self.model_row(job.training)
        return self._runs.get((job.id, model.model_sha256)) if model else None

    def has(self, job: Job) -> bool:
        """Whether its result is here: a run's row, or else its files."""
        if isinstance(job, Running):
            return self.run_row(job) is not None
        folder = job.folder(self.out)
        if not (folder / RECORD).exists():
            return False
        if not isinstance(job, Training):
            return True
        row, made = self.model_row(job), recorded_row(folder)
        return bool(row and made and row.model_sha256 == made.model_sha256)

    def left(self, wanted: Iterable[Job]) -> list[Job]:
        """What must still be done for these jobs, each after all that it needs."""
        seen: set[str] = set()
        found: list[Job] = []

        def visit(job: Job) -> None:
            if job.id not in seen:
                seen.add(job.id)
                if not self.has(job):
                    for needed in job.needs:
                        visit(needed)
                    found.append(job)

        for job in wanted:
            visit(job)
        return found


def recorded_row(folder: Path) -> ModelRow | None:
    """From a finished job's folder. A dataset has none."""
    try:
        row = json.loads((folder / RECORD).read_bytes())["row"]
        return ModelRow.model_validate(row) if row else None
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{folder / RECORD} is damaged: remove its folder to redo it.") from None
