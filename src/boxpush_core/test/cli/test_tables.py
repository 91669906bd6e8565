import os
import subprocess
from pathlib import Path

from boxpush_core.cli.tables import for_shell, table


def test_names_align_left_and_figures_right():
    assert table(["kind", "n"], [["static", 12000], ["x", 5]]).splitlines() == [
        "kind        n",
        "static  12000",
        "x           5",
    ]


def test_a_pasted_word_reaches_the_command_as_it_was():
    words = [
        "plain",
        "a b",
        "$HOME",
        "it's",
        "`id`; *",
        "día",
        "\\'\n\x1b[2J",
        os.fsdecode(b"\xe9a"),
    ]
    line = " ".join(map(for_shell, [*words, Path("-x")]))
    heard = subprocess.check_output(["bash", "-c", f"printf '%s\\0' {line}"])
    assert line.isprintable()
    assert os.fsdecode(heard).split("\0") == [*words, "./-x", ""]
