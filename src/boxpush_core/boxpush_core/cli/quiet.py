"""Silence for libraries that announce themselves."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Drops what is printed meanwhile; errors still raise. By descriptor, as C++ prints too."""
    sys.stdout.flush()
    sys.stderr.flush()
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with open(os.devnull, "w") as nowhere, warnings.catch_warnings(action="ignore"):  # noqa: PTH123
        try:
            for descriptor in saved:
                os.dup2(nowhere.fileno(), descriptor)
            with contextlib.redirect_stdout(nowhere):
                yield
        finally:
            for descriptor, copy in saved.items():
                os.dup2(copy, descriptor)
                os.close(copy)
