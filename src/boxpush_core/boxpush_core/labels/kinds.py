"""Kinds of episode as people type them: the paper's four, and a lab's own.

Launch files import this, so it needs no locked package.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from boxpush_core.labels.marks import KINDS

KIND_PATTERN = r"[^\W\d_][\w-]{0,31}"
_ALIKE = 0.8  # One wrong letter in five.


def misspelling_of(kind: str, known: Iterable[str]) -> str | None:
    """The known kind of which this one may be a slip. `static2` and `static_dim` are none."""
    others = [
        other
        for other in known
        if other != kind and not re.fullmatch(rf"{re.escape(other)}(\d|[_-]\w).*", kind)
    ]
    return next(iter(difflib.get_close_matches(kind, others, 1, _ALIKE)), None)


def check_kind(word: str) -> str:
    """The name as bags store it. Raises ValueError, as pydantic's validators must."""
    kind = unicodedata.normalize("NFKC", word.strip().lower())
    if not re.fullmatch(KIND_PATTERN, kind):
        raise ValueError(
            f"{word!r} cannot name a kind: use up to 32 letters, digits, '_' and '-', "
            "and start with a letter"
        )
    if meant := misspelling_of(kind, KINDS):
        raise ValueError(
            f"unknown kind '{word}': did you mean '{meant}'? A kind of your own needs a name "
            "that is less like it"
        )
    return kind
