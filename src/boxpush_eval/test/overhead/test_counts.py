import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.errors import UserError
from boxpush_eval.overhead import counts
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
