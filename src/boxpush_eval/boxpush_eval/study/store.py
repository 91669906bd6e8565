"""A study's folder: which jobs it has done, and which are left."""

import contextlib
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from boxpush_core.errors import UserError
from boxpush_core.outputs import locked
from boxpush_eval.study import rows
from boxpush_eval.study.jobs import Job, Running, Training
from boxpush_eval.study.rows import ModelRow, Row, RunRow

RECORD = "job.json"  # in a dataset's or a model's folder
UNFINISHED = "unfinished"


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out.expanduser().resolve()
        if self.out.is_file():
            raise UserError(f"{out} is a file: give --out a folder.")
        self._read()

    def _read(self) -> None:
        self._models = {row.job: row for row in rows.read(ModelRow, self.out)}
        self._runs = {(row.job, row.model_sha256): row for row in rows.read(RunRow, self.out)}

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Makes the folder if need be, and keeps other studies out of it."""
        out = self.out
        files = [out / kind.file_name for kind in (ModelRow, RunRow)]
        if out.exists() and not any(file.exists() for file in files) and any(out.iterdir()):
            raise UserError(f"{out} is not empty, and holds no study: choose another --out.")
        out.mkdir(parents=True, exist_ok=True)
        with locked(out, f"a study is running in {out}: wait for it, or stop it."):
            self._read()
            # Anew, so that no row is appended to half a line.
            rows.write(ModelRow, self._models.values(), out)
            rows.write(RunRow, self._runs.values(), out)
            (out / UNFINISHED).mkdir(exist_ok=True)
            try:
                yield
            finally:
                shutil.rmtree(out / UNFINISHED, ignore_errors=True)

    def add(self, row: Row) -> None:
        rows.append(row, self.out)
        if isinstance(row, ModelRow):
            self._models[row.job] = row
        elif isinstance(row, RunRow):
            self._runs[row.job, row.model_sha256] = row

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
        record = job.folder(self.out) / RECORD
        if not record.exists() or not isinstance(job, Training):
            return record.exists()
        row, made = self.model_row(job), json.loads(record.read_bytes())["row"]
        return row is not None and row.model_sha256 == made["model_sha256"]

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
