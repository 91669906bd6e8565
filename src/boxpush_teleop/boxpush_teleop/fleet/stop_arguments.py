"""Reads a stop as people type it in a hurry. It refuses nothing, and notes what was wrong."""

import argparse
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from boxpush_core.cli.arguments import between
from boxpush_core.errors import UserError
from boxpush_ros.names import check_namespace

TIMEOUT_S = 5.0
timeout = between(0.1, 600.0)
_SHORTEST_SEARCH_S = 2.0
_EMERGENCY = {"emergencystop", "estop", "emergency"}
_STOP = {"stop", "halt"}
_OTHER_ACTIONS = {"list", "start", "release"}
_ALL = {"all", "everyone", "everybody", "everything", "robots"}
_HASTE = {"now", "please"}


@dataclass
class Stop:
    is_emergency: bool
    robots: list[str] = field(default_factory=list)
    everyone: bool = False
    misspelt: list[str] = field(default_factory=list)
    timeout_s: float = TIMEOUT_S
    json: bool = False
    complaints: list[str] = field(default_factory=list)


def read_stop(arguments: Sequence[str]) -> Stop | None:
    """From what follows `boxpush fleet`. None if that is no stop, or asks for help."""
    arguments = [word for argument in arguments for word in _split_off_all(argument)]
    spellings = [_letters(argument) for argument in arguments]
    action = next((it for it in spellings if it in _EMERGENCY | _STOP | _OTHER_ACTIONS), "list")
    if action in _OTHER_ACTIONS or {"-h", "--help"} & set(arguments):
        return None
    stop = Stop(is_emergency=bool(_EMERGENCY & set(spellings)))
    words: list[str] = []
    for argument, spelling in zip(arguments, spellings, strict=True):
        if spelling not in _EMERGENCY | _STOP | _HASTE:
            words += filter(None, re.split(r"[\s,;=]", argument))
    not_times = _take_timeouts(words, stop)
    for word in words:
        _take(word, stop)
    if stop.everyone and stop.robots:
        stop.complaints.append("robots were named beside 'all', so the stop went to all.")
    if stop.misspelt and not (stop.robots or stop.everyone):
        stop.complaints.append("no word names a robot, so the stop went to all.")
    stop.everyone |= not stop.robots
    stop.misspelt += not_times  # In `--timeout mouse1 mouse2`, both are robots.
    # `mouse 2` is mouse2.
    stop.misspelt += [word + after for word, after in itertools.pairwise(words) if after.isdigit()]
    return stop


def _split_off_all(argument: str) -> list[str]:
    """`stop-all` is two words."""
    action = _letters(argument).removesuffix("all")
    is_joined = action in _EMERGENCY | _STOP and action != _letters(argument)
    return [action, "all"] if is_joined else [argument]


def _letters(argument: str) -> str:
    """A leading slash stays, so that /stop is a robot."""
    return re.sub(r"[^\w/]|_", "", argument.lower())


def _take_timeouts(words: list[str], stop: Stop) -> list[str]:
    """Removes each --timeout with its value, and returns the values that are no time."""
    not_times = []
    while "--timeout" in words:
        at = words.index("--timeout")
        del words[at]
        has_value = at < len(words) and not re.fullmatch(r"--\w.*|all", words[at])
        value = words.pop(at) if has_value else ""
        try:
            stop.timeout_s = max(timeout(value), _SHORTEST_SEARCH_S)
        except argparse.ArgumentTypeError as error:
            stop.complaints.append(f"--timeout was ignored: {error}.")
            not_times += [value] if value else []
    return not_times


def _take(word: str, stop: Stop) -> None:
    if word.lower().strip("-!") in _ALL or word in ("-a", "*"):
        stop.everyone = True
    elif word == "--json":
        stop.json = True
    elif word.startswith("-"):
        stop.complaints.append(f"{word!r} is no option of a stop, and was ignored.")
    else:
        try:
            stop.robots.append(check_namespace(word))
        except UserError as error:
            stop.misspelt.append(word)
            stop.complaints.append(str(error))
