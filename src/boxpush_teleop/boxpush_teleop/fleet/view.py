"""What `fleet start` shows while it runs: a line for each change, and in a terminal a summary."""

import contextlib
import os
import queue
import shutil
import threading
import time

from boxpush_core.cli.tables import printable

_STDERR = 2
_CLEAR_LINE = "\r\x1b[K"
_LAST_WORD_S = 0.5


class FleetView:
    """Writes on a thread, since a paused terminal or a full pipe must not hold up a stop."""

    def __init__(self) -> None:
        self._is_terminal = os.isatty(_STDERR)
        self._summary = ""
        self._texts: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def say(self, text: str, is_alarm: bool = False) -> None:
        line = f"{time.strftime('%H:%M:%S')}  {printable(text)}\n"
        if self._is_terminal:
            line = _CLEAR_LINE + "\a" * is_alarm + line + self._summary
        self._texts.put(line)

    def summarise(self, text: str) -> None:
        text = text[: shutil.get_terminal_size().columns - 1]
        if self._is_terminal and text != self._summary:
            self._summary = text
            self._texts.put(_CLEAR_LINE + text)

    def close(self) -> None:
        self.summarise("")
        self._texts.put(None)
        self._writer.join(_LAST_WORD_S)

    def _write(self) -> None:
        while (text := self._texts.get()) is not None:
            # Not through sys.stderr, whose lock a blocked thread would keep. Nobody may be reading.
            with contextlib.suppress(OSError):
                os.write(_STDERR, text.encode())
