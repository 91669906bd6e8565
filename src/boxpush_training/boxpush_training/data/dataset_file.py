"""What --bags names: paths, KIND=PATH, and dataset files."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic

from boxpush_core.bags.bag import METADATA, find_bags
from boxpush_core.errors import UserError
from boxpush_core.files.settings import PathText, Settings, parse_settings, read_yaml
from boxpush_core.labels.kinds import KIND_PATTERN, check_kind


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _whole(value: Any) -> Any:
    """2e4 is as good a count as 20000."""
    return float(value) if re.fullmatch(r"[\d.]+[eE]\+?\d+", str(value)) else value


Count = Annotated[pydantic.NonNegativeInt, pydantic.BeforeValidator(_whole)]
Kind = Annotated[str, pydantic.AfterValidator(check_kind)]
_OneOrMore = pydantic.BeforeValidator(_listed)


class _Section(Settings):
    @pydantic.model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, values: Any) -> Any:
        if isinstance(values, Mapping):
            known = cls.model_fields
            return {k: value for k, value in values.items() if value is not None or k not in known}
        return values


class Span(_Section):
    """Seconds from the start of the bag, as `inspect` shows them."""

    from_s: pydantic.NonNegativeFloat = 0.0
    to_s: float = float("inf")

    @pydantic.model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.to_s <= self.from_s:
            raise ValueError(f"to_s ({self.to_s:g}) must be after from_s ({self.from_s:g})")
        return self


class LeaveOut(_Section):
    episodes: Annotated[tuple[pydantic.PositiveInt, ...], _OneOrMore] = ()
    spans: Annotated[tuple[Span, ...], _OneOrMore] = ()


class Entry(_Section):
    """A bag, or a folder of them."""

    path: PathText
    kind: Kind | None = None
    namespace: str | None = None
    camera_topic: str | None = None
    command_topic: str | None = None
    upside_down: bool | None = None
    keep_outside_episodes: bool = False
    leave_out: LeaveOut = LeaveOut()


def _entry(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


class DatasetFile(_Section):
    bags: Annotated[tuple[Annotated[Entry, pydantic.BeforeValidator(_entry)], ...], _OneOrMore]
    # Samples of each kind. If empty, all that there are.
    mix: dict[Kind, Count] = pydantic.Field(default_factory=dict)

    @pydantic.field_validator("mix", mode="before")
    @classmethod
    def _each_kind_once(cls, mix: Any) -> Any:
        if isinstance(mix, Mapping) and len({str(kind).lower() for kind in mix}) < len(mix):
            raise ValueError("a kind is named twice: keep one")
        return mix


# A value of --bags, or what a dataset file would hold.
Source = str | Path | DatasetFile


def parse_argument(argument: Source) -> DatasetFile:
    """One value of --bags, as a dataset file in which paths count from the current folder."""
    if isinstance(argument, DatasetFile):
        return _all_located(argument, Path(), "a dataset")
    if not argument:
        raise UserError("--bags got an empty path: name a bag.")
    entry = _located(Entry(path=str(argument)), Path())
    path = Path(entry.path)
    if path.suffix.lower() not in (".yaml", ".yml") or path.name == METADATA or path.is_dir():
        return DatasetFile(bags=(entry,))
    if entry.kind:
        raise UserError(f"{argument}: a dataset file takes no KIND=; give the kinds inside it.")
    dataset = parse_settings(DatasetFile, read_yaml(path, as_written=True), path)
    return _all_located(dataset, path.parent, path)


def _all_located(dataset: DatasetFile, folder: Path, name: object) -> DatasetFile:
    if not dataset.bags:
        raise UserError(f"{name} names no bags: list them under 'bags'.")
    entries = tuple(_located(entry, folder) for entry in dataset.bags)
    return dataset.model_copy(update={"bags": entries})


def check_bags(arguments: Iterable[str]) -> None:
    """Refuses a wrong value of --bags, for a verb to call before its slow imports."""
    for argument in arguments:
        for entry in parse_argument(argument).bags:
            find_bags(Path(entry.path))


def _located(entry: Entry, folder: Path) -> Entry:
    path, kind = _existing(entry.path, folder), entry.kind
    if not path.exists() and (prefixed := re.fullmatch(f"({KIND_PATTERN})=(.+)", entry.path)):
        try:
            path, kind = _existing(prefixed[2], folder), kind or check_kind(prefixed[1])
        except ValueError as error:
            raise UserError(f"{entry.path}: {error}") from None
    return entry.model_copy(update={"path": str(path), "kind": kind})


def _existing(text: str, folder: Path) -> Path:
    """The path as written, or else as another system would spell its slashes and accents."""
    slashed = text.replace("\\", "/")
    spellings = [text, unicodedata.normalize("NFC", slashed), unicodedata.normalize("NFD", slashed)]
    paths = [folder / (Path(s).expanduser() if s[:2] == "~/" else s) for s in spellings]
    return next((path for path in paths if path.exists()), paths[0])
