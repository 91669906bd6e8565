"""The `boxpush` command: finds a verb's module, runs it, and reports its result or its error."""

import argparse
import contextlib
import importlib
import json
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from boxpush_core.cli.extras import how_to_install
from boxpush_core.cli.tables import printable
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import DISK_FULL


class Outcome(NamedTuple):
    """What a verb's `run` returns: text for a person, and the document that --json prints."""

    text: str
    document: dict[str, Any]
    exit_code: int = 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see '{self.prog} --help')")


@contextlib.contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Keeps stdout for the result. By descriptor, since C libraries and children print too."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


@contextlib.contextmanager
def _ending_like_ctrl_c() -> Iterator[None]:
    """A closed terminal or a `kill` unwinds a verb too, so that it saves and ends its workers."""
    # One that is ignored stays so, as under nohup.
    fatal = [n for n in (signal.SIGHUP, signal.SIGTERM) if signal.getsignal(n) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def installed_verbs() -> dict[str, tuple[str, str]]:
    """Each verb's package and summary, from `VERBS` in every installed boxpush_*.verbs."""
    # Not by entry points: reading every distribution's would delay an emergency stop.
    found = (
        each
        for entry in filter(None, sys.path)
        for each in Path(entry).glob("boxpush_*/verbs/__init__.py")
    )
    verbs = {}
    for package in sorted({path.parents[1].name for path in found}):
        for verb, summary in importlib.import_module(f"{package}.verbs").VERBS.items():
            verbs[verb] = package, summary
    return dict(sorted(verbs.items()))


def _choose_verb(arguments: Sequence[str], verbs: dict[str, tuple[str, str]]) -> str:
    parser = _Parser(
        prog="boxpush",
        usage="boxpush VERB [options]",
        description="Teach a fleet of robots by driving one.",
        epilog="verbs:\n" + "\n".join(f"  {verb:<10}{text}" for verb, (_, text) in verbs.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("verb", choices=verbs, metavar="VERB", help="one of those below")
    return str(parser.parse_args(arguments[:1] or ["--help"]).verb)


def parse(arguments: Sequence[str]) -> tuple[ModuleType, argparse.Namespace]:
    """The verb's module, and its options."""
    verbs = installed_verbs()
    verb = _choose_verb(arguments, verbs)
    package, summary = verbs[verb]
    module = importlib.import_module(f"{package}.verbs.{verb}")
    parser = _Parser(prog=f"boxpush {verb}", description=summary, allow_abbrev=False)
    module.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as one JSON document")
    # A verb that must not refuse a mistyped line, such as a stop, reads it by itself.
    read = getattr(module, "read_arguments", _Parser.parse_args)
    return module, read(parser, arguments[1:])


def _run(arguments: Sequence[str]) -> int:
    module, options = parse(arguments)
    with _ending_like_ctrl_c(), _stdout_to_stderr():
        outcome: Outcome = module.run(options)
    result = json.dumps(outcome.document, allow_nan=False) if options.json else outcome.text
    try:
        encoding = sys.stdout.encoding  # It may lack the letters of a path.
        print(result.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # As after `| head`. Python would flush once more at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return outcome.exit_code


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except UserError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        if error.errno in DISK_FULL:
            message = f"{error.filename or 'cannot write'}: {error.strerror}: free some space."
    except ModuleNotFoundError as error:
        message = how_to_install(error.name or "")
    except KeyboardInterrupt:
        print("boxpush: interrupted", file=sys.stderr)
        return 130
    print(f"boxpush: {printable(message)}", file=sys.stderr)
    return 2
