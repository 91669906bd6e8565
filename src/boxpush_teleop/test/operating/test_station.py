import pytest

from boxpush_core.command import Command, Limits
from boxpush_teleop.devices.intent import Intent, Press
from boxpush_teleop.devices.keys import TerminalKeys
from boxpush_teleop.operating.episodes import Episodes
from boxpush_teleop.operating.gate_news import EMERGENCY_STOP, NO_GATE
from boxpush_teleop.operating.station import Station
from boxpush_teleop.recording.status import NO_STATUS, Status

WELL = Status("bag", 29.96, 12e9, ["single", "dynamic"], [40, 0], [6000, 0])


class Desk:
    def __init__(self):
        self.warnings, self.buzzes, self.now_s = [], 0, 0.0
        self.station = Station(self, Limits(), Episodes("single", "direct"), self.say)

    def intent(self, now_s):
        return Intent(True, Command(0.1, 0.0))

    def contact(self, now_s):
        return None

    def say(self, text, is_warning):
        self.warnings += [text] * is_warning

    def spend(self, seconds, status=WELL):
        for _ in range(round(seconds * 20)):
            self.now_s += 0.05
            if status:
                self.station.status.heard(status, self.now_s)
            self.station.message(self.now_s)
            self.station.watch(self.now_s)
            self.intensity = self.station.rumble.due(self.now_s)
            self.buzzes += self.intensity == 1

    def buzzes_for(self, press):
        self.buzzes = 0
        self.station.press(press, self.now_s)
        self.spend(2)
        return self.buzzes


@pytest.fixture
def desk():
    return Desk()


def test_buzzes_tell_the_presses_and_kinds_apart(desk):
    desk.spend(1)
    presses = [Press.START, Press.SAVE, Press.START, Press.DISCARD, *[Press.KIND] * 4]
    assert [desk.buzzes_for(press) for press in presses] == [1, 2, 1, 3, 2, 3, 4, 1]
    assert desk.warnings == []


OWN = WELL._replace(kinds=["single", "corner"], targets=[0, 500])


def test_the_button_also_offers_the_kinds_of_the_recorders_mix(desk):
    desk.spend(1, OWN)
    assert [desk.buzzes_for(Press.KIND) for _ in range(4)] == [2, 3, 4, 5]
    assert desk.station.message(desk.now_s).kind == "corner"


@pytest.mark.parametrize(("kind", "warnings"), [("corner", 0), ("door", 0), ("cornr", 1)])
def test_a_kind_that_nearly_is_one_of_the_mix_is_pointed_out(desk, kind, warnings):
    desk.station.episodes = Episodes(kind, "direct")
    desk.spend(5, OWN)
    assert len(desk.warnings) == warnings


def test_the_summary_gives_the_rate_and_the_mix(desk):
    desk.spend(1)
    assert desk.station.summary(desk.now_s) == (
        "no episode (single, direct view) | 30.0 frames/s, 12.0 GB free | single 40/6000"
    )


def test_a_new_problem_raises_the_alarm_at_once(desk):
    desk.spend(1)
    desk.spend(0.05, WELL._replace(problems=["camera stalled"]))
    assert (desk.warnings, desk.buzzes) == (["camera stalled"], 1)


def test_a_robot_that_falls_silent_is_a_problem(desk):
    desk.spend(1)
    desk.spend(1.6, status=None)
    assert desk.warnings == [NO_STATUS]


def test_an_emergency_stop_is_told_at_once_and_leaves_nothing_to_label_or_erase(desk):
    desk.station.gate.heard(True, desk.now_s)
    desk.spend(1)
    assert (desk.warnings, desk.buzzes) == ([EMERGENCY_STOP], 1)
    assert desk.station.summary(desk.now_s).startswith("emergency stop")
    state = desk.station.message(desk.now_s)
    assert state.driving and not state.command.is_finite
    assert not desk.station.press(Press.ERASE, desk.now_s)
    desk.station.gate.heard(False, desk.now_s)
    assert desk.station.message(desk.now_s).command == (0.1, 0.0)


def test_a_gate_that_falls_silent_obeys_nothing(desk):
    desk.station.gate.heard(False, desk.now_s)
    desk.spend(1.6)
    assert desk.warnings == [NO_GATE]
    assert not desk.station.message(desk.now_s).command.is_finite


@pytest.mark.parametrize(("limit", "sent", "warnings"), [(0.05, 0.05, 1), (0.25, 0.1, 0)])
def test_a_slower_gate_is_told_once_and_sets_what_is_sent(desk, limit, sent, warnings):
    desk.station.gate.limits = Limits(limit, 2.0)
    desk.spend(5)
    assert desk.station.message(desk.now_s).command == (sent, 0.0)
    assert len(desk.warnings) == desk.buzzes == warnings
    assert ("allows 0.05 m/s" in desk.station.summary(desk.now_s)) == warnings


def test_a_take_over_with_no_recorder_is_quiet_but_an_episode_is_not(desk):
    desk.spend(60, status=None)
    assert desk.buzzes == 0
    desk.station.press(Press.START, desk.now_s)
    desk.spend(25, status=None)
    assert desk.warnings == [NO_STATUS] * 3


def test_a_forgotten_start_is_pointed_out(desk):
    for second in range(60):
        desk.spend(1, WELL._replace(samples=[5 * second, 0]))
    desk.buzzes_for(Press.START)
    desk.buzzes_for(Press.SAVE)
    assert desk.warnings == []
    desk.spend(20)
    assert desk.warnings == ["no episode is open: this driving does not count"]


def test_a_restarted_teleop_notices_that_its_driving_adds_no_samples(desk):
    desk.spend(19)
    assert desk.warnings == []
    desk.spend(2)
    assert (desk.warnings, desk.buzzes) == (["no episode is open: this driving does not count"], 1)


def test_a_long_wait_with_the_dead_man_held_earns_no_buzz(desk):
    desk.intent = lambda _: Intent(True, Command(0.0, 0.0))
    desk.spend(60)
    assert desk.warnings == []


def test_a_window_cannot_mark_while_nothing_would_be_sent():
    keys = TerminalKeys(Limits())
    station = Station(keys, Limits(), Episodes("single", "direct"), lambda text, is_warning: None)
    assert not station.press_from_afar(Press.START, 0).done
    keys.typed("w", 0)
    assert station.press_from_afar(Press.START, 0).done
    assert station.message(0).episode == 1
