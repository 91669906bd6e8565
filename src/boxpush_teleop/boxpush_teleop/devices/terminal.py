"""A terminal that gives keys as they are typed, and keeps one line of status at the bottom."""

import os
import select
import shutil
import sys
import termios
import tty

from boxpush_core.errors import UserError

_CLEAR_LINE = "\r\x1b[K"


class Terminal:
    def __init__(self) -> None:
        if not sys.stdin.isatty():
            raise UserError("the keyboard needs a terminal: use 'ros2 run', and 'ssh -t' over SSH.")
        self._input = sys.stdin.fileno()
        self._saved = termios.tcgetattr(self._input)
        self._status = ""
        tty.setcbreak(self._input)

    def read(self) -> str:
        ready, _, _ = select.select([self._input], [], [], 0)
        return os.read(self._input, 4096).decode(errors="replace") if ready else ""

    def say(self, text: str, is_warning: bool = False) -> None:
        bell = "\a" if is_warning else ""
        print(f"{_CLEAR_LINE}{bell}{text}\n{self._status}", end="", flush=True)

    def show_status(self, text: str) -> None:
        text = text[: shutil.get_terminal_size().columns - 1]
        if text != self._status:
            self._status = text
            print(_CLEAR_LINE + text, end="", flush=True)

    def close(self) -> None:
        if os.isatty(self._input):  # not after a hang-up
            termios.tcsetattr(self._input, termios.TCSAFLUSH, self._saved)
            if self._status:
                print()
