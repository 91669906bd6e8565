"""Hashes of what decides a result but shows in no name: an arena's contents, and the code."""

import ast
import functools
import hashlib
import importlib.metadata
import importlib.util
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from boxpush_core.arena import Arena

# The libraries whose next release may compute otherwise: by import name, what pip calls them.
_LIBRARIES = {
    "ai_edge_litert": "ai-edge-litert",
    "keras": "keras",
    "mujoco": "mujoco",
    "tensorflow": "tensorflow",
}
# The files in these folders are choices. The one that was chosen is hashed where it is used.
_CHOICES = {"boxpush_core/arenas", "boxpush_policy/robots", "boxpush_training/recipes"}


def arena_layout(arena: Arena) -> dict[str, Any]:
    """Without the keys at their defaults, so that a release's new key changes no arena."""
    return arena.model_dump(mode="json", exclude_defaults=True, exclude={"defaults"})


def arena_sha256(arena: Arena) -> str:
    return json_sha256(arena_layout(arena))


def json_sha256(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@functools.cache
def code_sha256(module: str) -> str:
    """Of a boxpush module and all that it imports, read but not run.

    It covers their C++ modules, the YAML files beside them and the main libraries' versions.
    Comments, docstrings and formatting do not count, and nor does where boxpush is installed.
    """
    parts: dict[str, str] = {}
    seen, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        package = name.partition(".")[0]
        if name in _LIBRARIES:
            parts[name] = _version(_LIBRARIES[name])
        elif package.startswith("boxpush_") and (path := _find(name)):
            parts[name], imports = _read(path)
            waiting += imports
            if path.stem == "__init__":
                parts |= {f"{name}/{file.name}": _read(file).sha256 for file in _data(path.parent)}
        waiting.append(name.rpartition(".")[0])  # Importing a module runs its package too.
    if module not in parts:
        raise ModuleNotFoundError(name=module)
    return json_sha256(parts)


def _version(distribution: str) -> str:
    """Empty on a machine that leaves the work which needs this library to others."""
    return next((each.version for each in importlib.metadata.distributions(name=distribution)), "")


def _find(name: str) -> Path | None:
    """None if the name is of something inside a module."""
    package, *rest = name.split(".")
    spec = importlib.util.find_spec(package)
    if not (spec and spec.origin):
        return None
    stem = Path(spec.origin).parent.joinpath(*rest)
    paths = [stem / "__init__.py", stem.with_suffix(".py"), *stem.parent.glob(f"{stem.name}.*.so")]
    return next((path for path in paths if path.is_file()), None)


def _data(package: Path) -> Iterator[Path]:
    for file in [*package.glob("*.yaml"), *package.glob("*/*.yaml")]:
        if f"{package.name}/{file.parent.name}" not in _CHOICES:
            yield file


class _File(NamedTuple):
    sha256: str
    imports: list[str]


def _read(path: Path) -> _File:
    return _digest(path.read_bytes(), is_python=path.suffix == ".py")


@functools.cache
def _digest(content: bytes, is_python: bool) -> _File:
    if not is_python:
        return _File(hashlib.sha256(content).hexdigest(), [])
    tree, imports = ast.parse(content), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            del node.body[: ast.get_docstring(node, clean=False) is not None]
    return _File(hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports)
