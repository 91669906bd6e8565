import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_ros.names import resemble
from boxpush_teleop.fleet.stop_arguments import read_stop

ALL = "every robot"


@pytest.mark.parametrize(
    ("line", "is_emergency", "robots", "complaints"),
    [
        ("stop", False, ALL, 0),
        ("halt ALL", False, ALL, 0),
        ("emergency-stop all", True, ALL, 0),
        ("emergency-stop-all", True, ALL, 0),
        ("stop everything now!", False, ALL, 0),
        ("stop now", False, ALL, 0),
        ("emergency_stop --all", True, ALL, 0),
        ("emergency stop mouse", True, ["/mouse"], 0),
        ("E-Stop mouse,mouse2, /lab/rat/", True, ["/mouse", "/mouse2", "/lab/rat"], 0),
        ("stop --emergency /", True, ["/"], 0),
        ("--json --timeout=9 mouse stop", False, ["/mouse"], 0),
        ("stop /estop start", False, ["/estop", "/start"], 0),
        ("estop mouse mouse-2", True, ["/mouse"], 1),
        ("estop --all mouse", True, ALL, 1),
        ("estop mouse-2", True, ALL, 2),
        ("stop --namespace=mouse", False, ["/mouse"], 1),
        ("stop --force", False, ALL, 1),
        ("stop --timout 3", False, ALL, 3),
        ("stop mouse --timeout", False, ["/mouse"], 1),
        ("stop --timeout soon", False, ALL, 1),
        ("stop --timeout -1 mouse", False, ["/mouse"], 1),
        ("stop --timeout nan --all", False, ALL, 1),
    ],
)
def test_a_stop_is_understood(line, is_emergency, robots, complaints):
    stop = read_stop(line.split())
    assert (stop.is_emergency, ALL if stop.everyone else stop.robots) == (is_emergency, robots)
    assert len(stop.complaints) == complaints


def test_a_name_may_be_typed_with_a_space():
    assert "mouse2" in read_stop(["stop", "mouse", "2"]).misspelt


def test_a_timeout_neither_swallows_a_robot_nor_cuts_the_search_short():
    assert read_stop(["stop", "--timeout", "mouse1", "mouse2"]).misspelt == ["mouse1"]
    assert read_stop(["stop", "--timeout", "0.1"]).timeout_s == 2


@pytest.mark.parametrize("line", ["", "list", "start stop", "release estop", "stop --help"])
def test_other_lines_are_left_alone(line):
    assert read_stop(line.split()) is None


_WORDS = st.sampled_from(["--timeout", "--all", "--json", "-", "", "start"]) | st.text(max_size=6)


@given(st.lists(_WORDS.filter(lambda word: word not in ("-h", "--help"))), st.integers(0, 9))
def test_nothing_beside_it_keeps_a_named_robot_from_stopping(words, place):
    stop = read_stop(["emergency-stop", *words[:place], "mouse", *words[place:]])
    assert stop.is_emergency
    assert stop.everyone or "/mouse" in stop.robots or "mouse" in stop.misspelt


def test_a_typo_resembles_its_robot_and_no_other():
    robots = ["/mouse02", "/mouse20", "/mouse200", "/mouse"]
    assert [robot for robot in robots if resemble(robot, "Mouse-2")] == ["/mouse02"]
