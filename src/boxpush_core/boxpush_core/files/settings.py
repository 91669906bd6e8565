"""YAML files as checked settings, with errors that name the file, the key and the fix."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import pydantic
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import Event, ScalarEvent

from boxpush_core.errors import UserError
from boxpush_core.files.yaml_limits import check_extent

MAX_FILE_BYTES = 1_000_000
MAX_VALUES = 30_000
# Twelve to YAML, and twelve thousand in much of the world.
_DOTTED = re.compile(r"\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*")


class Settings(pydantic.BaseModel):
    """Base of everything that a user writes in YAML."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _name_nearest_key(cls, values: Any) -> Any:
        if isinstance(values, Mapping):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in values:
                if key not in known:
                    if str(key).isdecimal():
                        raise ValueError(f"unknown key '{key}': write numbers without commas")
                    raise ValueError(f"unknown key '{key}': did you mean '{nearest(key, known)}'?")
        return values


def _path_text(value: Any) -> str:
    if not (isinstance(value, str | os.PathLike) and os.fspath(value)):
        raise ValueError(f"expected a path, not {value!r:.60}")
    return str(value)


# Unlike pydantic's own text, it may name a file whose name is not UTF-8.
PathText = Annotated[str, pydantic.PlainValidator(_path_text)]


def nearest(word: object, known: list[str]) -> str:
    return difflib.get_close_matches(str(word).lower(), known, n=1, cutoff=0)[0]


class _Plain(SafeConstructor):
    def construct_yaml_float(self, node: Any) -> Any:
        """12.000 stays text until it is known whether it stands for a count."""
        return node.value if _DOTTED.fullmatch(node.value) else super().construct_yaml_float(node)


_Plain.add_constructor("tag:yaml.org,2002:float", _Plain.construct_yaml_float)


class _AsWritten(SafeConstructor):
    """Leaves 007 and 2025-03-01 as the text that they are, if they name a folder."""


for _tag in ("int", "float", "bool", "timestamp"):
    _AsWritten.add_constructor(f"tag:yaml.org,2002:{_tag}", SafeConstructor.construct_yaml_str)


def read_yaml(path: Path, as_written: bool = False) -> Any:
    """Plain data only. YAML 1.2, in which 1e-4 is a number and a repeated key is an error.

    With `as_written` every value stays text, for the settings' own types to convert.
    """
    if not path.is_file():
        raise UserError(f"{path}: no such file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is too large for a settings file (over {MAX_FILE_BYTES} bytes).")
    content, yaml = path.read_bytes(), YAML(typ="safe", pure=True)
    yaml.Constructor = _AsWritten if as_written else _Plain
    try:
        check_extent(_whole_numbers(YAML(typ="safe", pure=True).parse(content)), MAX_VALUES)
        return yaml.load(content)
    except YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f", line {mark.line + 1}" if mark else ""
        cause = problem or f"{str(error).splitlines()[0]}; save it as UTF-8"
        if "'\\t'" in cause:
            cause = "it has a tab; indent with spaces"
        elif "\N{NO-BREAK SPACE}".encode() in content:
            cause += "; retype its no-break spaces, which come from pasting"
        elif "'`'" in cause:
            cause = "remove the lines of ```, which come from pasting"
        elif "escape" in cause:
            cause += "; put a path with backslashes in single quotes"
        raise UserError(f"{path}{where}: not valid YAML: {cause}.") from None
    except (ValueError, TypeError, LookupError, AssertionError) as error:
        raise UserError(f"{path}: not valid YAML: {error}.") from None


def _whole_numbers(events: Iterable[Event]) -> Iterator[Event]:
    """The same events. Between brackets, YAML would read 12,000 and 0,05 as two numbers each."""
    before = None
    for event in events:
        if isinstance(before, ScalarEvent) and isinstance(event, ScalarEvent):
            both = f"{before.value},{event.value}"
            touching = event.start_mark.index - before.start_mark.index == len(before.value) + 1
            if touching and re.fullmatch(r"[+-]?\d+,0\d+", both):
                raise ValueError(
                    f"line {event.start_mark.line + 1}: '{both}' reads as two numbers: write one "
                    "without the comma, or put a space after it"
                )
        yield (before := event)


class _Doubtful(str):
    """Stands in for a value that pydantic would too readily take for a number."""

    cause: str


def _doubting(value: Any) -> Any:
    """The same values, but that 12.000 passes for no count, and `true` for no number."""
    if isinstance(value, Mapping):
        return {key: _doubting(each) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_doubting, value))
    if isinstance(value, bool):
        doubtful = _Doubtful(str(value).lower())
        doubtful.cause = f"expected a number, not '{doubtful}'"
    elif isinstance(value, str) and _DOTTED.fullmatch(value):
        doubtful = _Doubtful(f"{value.strip()}1")
        doubtful.cause = (
            f"'{value}' can be read in two ways: write a whole number with no point, "
            f"such as {value.replace('.', '')}"
        )
    else:
        return value
    return doubtful


def _refuse_doubtful(kind: type[Settings], values: Any, source: object) -> None:
    """Tries the stand-ins, since only validation can tell which type each value is for."""
    try:
        if (doubting := _doubting(values)) != values:
            kind.model_validate(doubting)
    except RecursionError:
        raise UserError(f"{source}: its values are nested too deeply.") from None
    except pydantic.ValidationError as error:
        for each in error.errors():
            value, key = each["input"], ".".join(map(str, each["loc"]))
            if isinstance(value, _Doubtful) and each["type"] in ("int_parsing", "float_parsing"):
                raise UserError(f"{source}: {key}: {value.cause}.") from None


def parse_settings[AnySettings: Settings](
    kind: type[AnySettings], values: Any, source: object
) -> AnySettings:
    _refuse_doubtful(kind, values, source)
    try:
        return kind.model_validate({} if values is None else values)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] in ("model_type", "dict_type"):
            cause = "expected lines of 'key: value'"
        if first["type"] == "missing":
            cause = "this key is missing: add it"
        elif first["type"] != "value_error":
            cause += f", not {first['input']!r:.60}"
        raise UserError(": ".join(filter(None, [str(source), key, cause]))) from None


def load_settings[AnySettings: Settings](kind: type[AnySettings], path: Path) -> AnySettings:
    return parse_settings(kind, read_yaml(path), path)


def shipped_or_file(name: str, folder: Path, what: str) -> Path:
    """The file for `name`: one of the YAML files shipped in `folder`, or the user's own."""
    shipped = {path.stem: path for path in sorted(folder.glob("*.yaml"))}
    if name in shipped:
        return shipped[name]
    path = Path(name).expanduser()
    if not path.is_file():
        raise UserError(f"no {what} '{name}': give a YAML file or one of {', '.join(shipped)}.")
    return path
