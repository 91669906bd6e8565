import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.errors import UserError
from boxpush_eval.overhead.output import counts
from boxpush_eval.results import Run

BLANK = Run("real", "collection", False, 3, None, 28, 0.2, (), 0, None)


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "counts.csv").write_bytes(text.encode(encoding))
    return counts.read(tmp_path / "counts.csv")


@pytest.mark.parametrize(
    "text",
    [
        "seconds,delivered\n0,0\n12.5,1\n70,3\n90,3\n",
        "\ufeffsep=;\r\nSeconds;Delivered\r\n(s);(boxes)\r\n12,5;1\r\n70;3,0\r\n90;3\r\n;\r\n",
        'Trial 3\r\rnote,"Count ",Time (s)\r"a, b",1,"12,5"\r,3,70 s\r,,\r,3,90\rTotal,7,\r',
        "time\tboxes\n1:30\t3\n0:12.5\t1\n00:01:10\t3.0\n",
        "time,count\n14:05:10,0\n14:05:22.5,1\n14:06:20,3\n14:06:40,3\n",
        "seconds,delivered\n0.000,0.000\n12.500,1.000\n70.000,3.000\n90.000,3.000\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    run = read(tmp_path, text).applied_to(BLANK)
    assert (run.delivery_times_s, run.seconds, run.corrected) == ((12.5, 70, 70), 90, True)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("10,2\n20,1", "line 3: the count falls from 2 to 1"),
        ("10,2\n10,3", "line 3: .* two counts"),
        ("10,1.5", "line 2: '1.5' is no count"),
        ("10,", "line 2: '' is no count"),
        ("-1,2", "line 2: '-1' is no time"),
        ("#N/A,2", "is no time"),
        ("nan,2", "is no time"),
        ('"1,234",2', "two ways"),
        ("12,5,1", "under no heading"),
        ("00:10:00,1\n00:20:00,2", "use seconds"),
        ("14:05:10,1\n14:06:55,9", "line 2: 14:05:10 is a time of day"),
        ("14:05,0\n14:07,9", "line 2: the rows begin at 14:05"),
        ("2:05,0\n2:07,9", "off a clock"),
        ("1799000000,0\n1799000105,9", "off a clock"),
        ("23:59:10,0\n0:00:55,9", "since the run's start"),
        ("12:59:10,0\n1:00:55,9", "line 3: .* time of day"),
        ("0,0\n9:05:10,9", "line 3: .* 32710 s after"),
        ("0.58692,0\n0.58814,9", "within a second"),
        ("30,2\n1.200,25", "line 3: '1.200' can be read in two ways: write 1.2 or 1200"),
        ("30,12.000", "write 12 or 12000"),
        ("0,0", "end of the run"),
        ("", "no row"),
        ("10,29", "more than the arena's 28"),
        ("100,3", "after the run's end"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, rows, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, f"seconds,delivered\n{rows}\n").applied_to(BLANK, filmed_s=60)


def test_without_holes_the_count_may_fall(tmp_path):
    (tmp_path / "counts.csv").write_text("seconds,delivered\n10,2\n20,1\n30,3")
    run = counts.read(tmp_path / "counts.csv", may_fall=True).applied_to(BLANK)
    assert run.delivery_times_s == (10, 30, 30)


def test_the_last_box_ends_the_run(tmp_path):
    assert read(tmp_path, "seconds,delivered\n40,28\n60,28").applied_to(BLANK, 60).seconds == 40


@given(st.lists(st.integers(0, 300), max_size=27))
def test_what_is_written_reads_back(tmp_path_factory, ticks):
    times_s = tuple(sorted(tick / 5 for tick in ticks))
    run = dataclasses.replace(BLANK, delivery_times_s=times_s, seconds=60.0, corrected=True)
    path = tmp_path_factory.getbasetemp() / "written.csv"
    counts.write(run, path)
    assert counts.read(path).applied_to(BLANK) == run
