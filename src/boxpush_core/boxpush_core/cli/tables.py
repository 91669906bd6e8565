"""Text for the terminal: tables, and words that are safe to print or to paste."""

import os
import shlex
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """One line, in which a file's or a bag's own words cannot act as terminal codes."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def for_shell(word: str | os.PathLike[str]) -> str:
    """One word of a printed command, such that pasting it into Bash gives the same bytes."""
    text = os.fspath(word)
    if not isinstance(word, str) and text.startswith("-"):  # A path must not pass for an option.
        text = f"./{text}"
    if text.isprintable():
        return shlex.quote(text)
    escaped = os.fsencode(text).decode("latin-1").encode("unicode_escape").decode()
    return "$'" + escaped.replace("'", "\\'") + "'"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligns the first column to the left and the others to the right."""
    lines = [list(header), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip()
        for line in lines
    )
