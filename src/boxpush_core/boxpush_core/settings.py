"""YAML files as checked settings, with errors that name the file, the key and the fix."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import pydantic
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError

from boxpush_core.errors import UserError

MAX_FILE_BYTES = 4_000_000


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
                    raise ValueError(f"unknown key '{key}': did you mean '{nearest(key, known)}'?")
        return values


AnySettings = TypeVar("AnySettings", bound=Settings)


def nearest(word: object, known: list[str]) -> str:
    return difflib.get_close_matches(str(word).lower(), known, n=1, cutoff=0)[0]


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
    yaml = YAML(typ="safe", pure=True)
    if as_written:
        yaml.Constructor = _AsWritten
    try:
        return yaml.load(path)
    except YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f", line {mark.line + 1}" if mark else ""
        cause = problem or f"{str(error).splitlines()[0]}; save it as UTF-8"
        if "'\\t'" in cause:
            cause = "it has a tab; indent with spaces"
        elif "\N{NO-BREAK SPACE}".encode() in path.read_bytes():
            cause += "; retype its no-break spaces, which come from pasting"
        elif "escape" in cause:
            cause += "; put a path with backslashes in single quotes"
        raise UserError(f"{path}{where}: not valid YAML: {cause}.") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise UserError(f"{path}: not valid YAML: {error}.") from None


def parse_settings(kind: type[AnySettings], values: Any, source: object) -> AnySettings:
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


def load_settings(kind: type[AnySettings], path: Path) -> AnySettings:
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
