"""The count over time as a table that a person can correct, or write from nothing."""

import csv
import io
import itertools
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic
from boxpush_eval.overhead import RATE_HZ
from boxpush_eval.results import Run

MAX_BYTES, MAX_COUNT = 4_000_000, 100_000
_TIME_NAME = re.compile(r"(seconds?|secs?|time)([ _]*[(\[]?(s|secs?|seconds)[)\]]?)?")
_COUNT_NAME = re.compile(r"(boxes[ _])?delivered|count|boxes")
_NUMBER = re.compile(r"\+?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]{1,2})?")
_CLOCK = re.compile(r"(?:([0-9]+):)?([0-9]+):([0-5][0-9](?:[.,][0-9]+)?)")
_REMARK = re.compile(r"#(\s|$)|(grand )?total|sum|mean|average")
_THOUSANDS = re.compile(r"[1-9][0-9]?\.[0-9]{3} ?s?")
_HOUR_S, _LATE_S = 3600, 300
_ELAPSED = "write the seconds since the run's start"

Cells = list[tuple[int, str, str]]  # each row's line, time and count, as typed


class Row(NamedTuple):
    time_s: float
    delivered: int
    line: int


@dataclass(frozen=True)
class Counts:
    path: Path
    rows: list[Row]  # By time. Each has the total so far.

    def applied_to(self, run: Run, filmed_s: float | None = None) -> Run:
        """Without footage, the run lasts until the last row."""
        last, most = self.rows[-1], max(self.rows, key=lambda row: row.delivered)
        if filmed_s is not None and last.time_s > filmed_s + 1:
            raise UserError(
                f"{self.path}, line {last.line}: {last.time_s:g} s is after the run's end at "
                f"{filmed_s:.1f} s: count the time from the run's start."
            )
        if most.delivered > run.boxes and not run.steady:
            raise UserError(
                f"{self.path}, line {most.line}: {most.delivered} boxes are more than the arena's "
                f"{run.boxes}: check the count and --task, or give --steady."
            )
        times_s: list[float] = []
        for row in self.rows:
            del times_s[row.delivered :]
            times_s += [row.time_s] * (row.delivered - len(times_s))
            if cleared := row.delivered == run.boxes and not run.steady:
                break
        seconds = times_s[-1] if cleared else max(round(filmed_s or 0, 3), last.time_s)
        seconds = max(seconds, 1 / RATE_HZ)
        return replace(run, delivery_times_s=tuple(times_s), seconds=seconds, corrected=True)


def write(run: Run, path: Path) -> None:
    """A row for the start, for each change, and for the end."""
    totals = {"0.0": 0}
    totals |= {f"{time_s:.1f}": count for count, time_s in enumerate(run.delivery_times_s, 1)}
    totals[f"{run.seconds:.1f}"] = run.delivered
    lines = ["seconds,delivered", *(f"{time},{count}" for time, count in totals.items())]
    with atomic(path) as partial:
        partial.write_text("\n".join(lines) + "\n", encoding="utf-8")


def read(path: Path, may_fall: bool = False) -> Counts:
    """A count `may_fall` where the goals have no holes."""
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is no file of counts: give a CSV of at most {MAX_BYTES} bytes.")
    try:
        cells = _cells(path.read_text(encoding="utf-8-sig", errors="replace"))
        _refuse_thousands(cells)
        rows = _from_the_start(sorted(_row(*each) for each in cells), cells)
        for before, row in itertools.pairwise(rows):
            if row.time_s == before.time_s and row.delivered != before.delivered:
                raise ValueError(f"line {row.line}: {row.time_s:g} s has two counts: keep one")
            if row.delivered < before.delivered and not may_fall:
                raise ValueError(
                    f"line {row.line}: the count falls from {before.delivered} to {row.delivered}: "
                    "each row holds the total so far, so correct the other rows too"
                )
        if rows[-1].time_s == 0:
            raise ValueError("no row is later than 0 s: add one for the end of the run")
        if rows[-1].time_s < 1 and rows[-1].delivered:  # A spreadsheet keeps times as days.
            raise ValueError(f"line {rows[-1].line}: the run ends within a second: {_ELAPSED}")
    except (ValueError, csv.Error) as error:
        raise UserError(f"{path}: {error}.") from None
    return Counts(path, rows)


def _refuse_thousands(cells: Cells) -> None:
    """1.200 may be twelve hundred, unless another number shows that the point is a decimal one."""
    dotted = [(line, cell) for line, *both in cells for cell in both if "." in cell]
    if dotted and all(_THOUSANDS.fullmatch(cell) for _, cell in dotted):
        line, cell = dotted[0]
        readings = f"{float(cell.rstrip('s')):g} or {cell.replace('.', '')}"
        raise ValueError(f"line {line}: '{cell}' can be read in two ways: write {readings}")


def _from_the_start(rows: list[Row], cells: Cells) -> list[Row]:
    """The rows, timed from the run's start. A clock shows that only by a first row with count 0."""
    typed = {line: time for line, time, _ in cells}
    first, last = rows[0], rows[-1]
    with_hours = [time for time in typed.values() if time.count(":") == 2]
    if with_hours and last.time_s and all(time.endswith(":00") for time in with_hours):
        time = with_hours[-1]
        raise ValueError(f"a spreadsheet makes {time} of m:ss too: use seconds")
    if len(with_hours) == len(rows) and first.time_s >= _HOUR_S:
        if first.delivered:
            raise ValueError(
                f"line {first.line}: {typed[first.line]} is a time of day, and the run's start is "
                "not given: add a row with that time and the count 0"
            )
        rows = [row._replace(time_s=round(row.time_s - first.time_s, 3)) for row in rows]
    elif 0 < last.time_s - first.time_s < first.time_s:
        is_clock = ":" in typed[first.line]
        if first.time_s >= _LATE_S or (is_clock and first.delivered == 0):
            raise ValueError(
                f"line {first.line}: the rows begin at {typed[first.line]}, as if read off a "
                f"clock: {_ELAPSED}, and begin with a row for 0"
            )
    for before_s, row in zip([0.0, *(row.time_s for row in rows)], rows, strict=False):
        # As when the clock passes midnight, or only some of the rows are times of day.
        if row.time_s - before_s > (_HOUR_S if ":" in typed[row.line] else 24 * _HOUR_S):
            gap = f"{typed[row.line]} comes {row.time_s - before_s:.0f} s after the count before it"
            raise ValueError(f"line {row.line}: {gap}: {_ELAPSED}")
    return rows


def _cells(text: str) -> Cells:
    """Line, time and count, under the header. The separator is the one that yields a header."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        lines = ([cell.strip().lstrip("'").lower() for cell in line] for line in reader)
        for header in lines:
            times = [i for i, name in enumerate(header) if _TIME_NAME.fullmatch(name)]
            totals = [i for i, name in enumerate(header) if _COUNT_NAME.fullmatch(name)]
            if not (times and totals):
                continue
            if len(times + totals) > 2:
                raise ValueError(f"line {reader.line_num}: keep one column of times and of counts")
            cells: Cells = []
            for line in lines:
                time, count = ((line[i:] or [""])[0] for i in times + totals)
                units = not cells and time.strip("()[]") in ("s", "-") and not count.isdigit()
                if (
                    (time or count)
                    and not units
                    and line != header
                    and not _REMARK.match(line[0] or time)
                ):
                    # As when 1,5 is typed for 1.5 between commas.
                    if any(map(_NUMBER.fullmatch, line[len(header) :])):
                        raise ValueError(f"line {reader.line_num} has a number under no heading")
                    cells.append((reader.line_num, time, count))
            if not cells:
                raise ValueError("there is no row under the header: add the counts")
            return cells
    raise ValueError("no header 'seconds,delivered' found: add it, and save as CSV in UTF-8")


def _row(line: int, time: str, count: str) -> Row:
    time = time.removesuffix("s").rstrip()
    if clock := _CLOCK.fullmatch(time):
        time_s = 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", "."))
    elif re.fullmatch(r"[1-9][0-9]?,[0-9]{3}", time):
        raise ValueError(f"line {line}: '{time}' can be read in two ways: write it without a comma")
    elif _NUMBER.fullmatch(time):
        time_s = float(time.replace(",", "."))
    else:
        raise ValueError(f"line {line}: '{time:.30}' is no time: write seconds, such as 12.4")
    whole = _NUMBER.fullmatch(count) and not re.fullmatch(r"[1-9][0-9]?,000", count)
    delivered = float(count.replace(",", ".")) if whole else -1.0
    if not (0 <= delivered <= MAX_COUNT and delivered.is_integer()):
        raise ValueError(f"line {line}: '{count:.30}' is no count: write a whole number of boxes")
    return Row(time_s, int(delivered), line)
