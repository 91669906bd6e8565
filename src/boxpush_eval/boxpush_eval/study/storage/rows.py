"""All that a study keeps of a finished training or run."""

import re
from typing import Annotated, Any, ClassVar

import pydantic

from boxpush_core.errors import UserError
from boxpush_eval.results import Run
from boxpush_eval.study.planning.jobs import Code

FORMAT_VERSION = 1

# In a CSV file, several values share one cell.
_Words = pydantic.BeforeValidator(lambda cell: cell.split() if isinstance(cell, str) else cell)
Series = Annotated[tuple[float, ...], _Words]
CodeHashes = Annotated[Code, _Words]


class Row(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False)
    noun: ClassVar[str]
    job: str
    policy: str  # the name under which the job was first done


class ModelRow(Row):
    noun = "model"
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
    code: str  # the commit
    code_hashes: CodeHashes = Code()


class RunRow(Row):
    noun = "run"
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
    code: str  # the commit
    code_hashes: CodeHashes = Code()

    def as_run(self, condition: str) -> Run:
        kept = "task", "steady", "robots", "seed", "boxes", "limit_s", "seconds", "robots_lost"
        return Run(
            condition=condition,
            delivery_times_s=self.delivery_times_s,
            travel_m=self.travel_m,
            model_sha256=self.model_sha256 or None,
            **{key: getattr(self, key) for key in kept},
        )


KINDS: tuple[type[Row], ...] = ModelRow, RunRow


def parse(kind: type[Row], values: dict[str, Any], where: str) -> Row:
    fix = "restore the file as it was written, or remove that line to do its job again"
    version = str(values.get("format_version")).removesuffix(".0")
    if not version.isdecimal():
        raise UserError(f"{where} has no format_version: {fix}.")
    if int(version) > FORMAT_VERSION:
        raise UserError(f"{where} was written by a newer boxpush: upgrade this one.")
    for key, field in kind.model_fields.items():
        if field.annotation is int and re.fullmatch(r"[1-9]\d{0,2}\.000", str(values.get(key))):
            raise UserError(f"{where}: {key}: '{values[key]}' can be read in two ways: {fix}.")
    try:
        return kind.model_validate(values)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{where}: {first['loc'][0]}: {first['msg']}: {fix}.") from None
