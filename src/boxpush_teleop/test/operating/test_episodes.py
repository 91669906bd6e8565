import pytest

from boxpush_core.command import Command
from boxpush_core.labels.marks import Action, Verdict
from boxpush_teleop.devices.intent import HOLD, RELEASE, Intent, Press
from boxpush_teleop.operating.episodes import REPEATED_VERDICTS, Episodes

AHEAD = Intent(True, Command(0.2, 0.0))


class Person:
    def __init__(self):
        self.episodes = Episodes("single", "onboard")
        self.now_s = 0.0

    def spend(self, seconds, intent):
        for _ in range(seconds * 16):
            self.episodes.state(intent, self.now_s)
            self.now_s += 1 / 16

    def press(self, press):
        return self.episodes.press(press, self.now_s).done

    @property
    def state(self):
        return self.episodes.state(RELEASE, self.now_s)


@pytest.fixture
def person():
    return Person()


def test_episodes_count_up_and_verdicts_repeat(person):
    for press in (Press.START, Press.SAVE, Press.KIND, Press.START, Press.DISCARD, Press.START):
        assert person.press(press)
    person.spend(60, RELEASE)
    verdicts = (Verdict(Action.SAVE, 1), Verdict(Action.DISCARD, 2))
    assert person.state[5:] == (3, "static", "onboard", verdicts)


def test_presses_that_make_no_sense_change_nothing(person):
    assert not any(map(person.press, (Press.SAVE, Press.DISCARD, Press.ERASE)))
    person.press(Press.START)
    assert not any(map(person.press, (Press.START, Press.KIND, Press.ERASE)))
    assert person.state[5:] == (1, "single", "onboard", ())


@pytest.mark.parametrize("pause", [RELEASE, HOLD])
def test_erase_counts_driven_seconds_and_reaches_further_each_time(person, pause):
    person.spend(10, AHEAD)
    person.press(Press.START)
    for seconds, intent in ((10, AHEAD), (10, pause), (2, AHEAD), (10, pause)):
        person.spend(seconds, intent)
    assert [person.press(Press.ERASE) for _ in range(4)] == [True, True, True, False]
    spans = [(verdict.from_s, verdict.to_s) for verdict in person.state.verdicts]
    assert spans == [(17, 42), (12, 42), (10, 42)]


def test_erase_never_reaches_a_saved_episode(person):
    person.press(Press.START)
    person.spend(3, AHEAD)
    person.press(Press.SAVE)
    person.spend(3, AHEAD)
    assert not person.press(Press.ERASE)


def test_messages_do_not_grow(person):
    for _ in range(100):
        person.press(Press.START)
        person.press(Press.SAVE)
    assert len(person.state.verdicts) == REPEATED_VERDICTS
    assert person.state.verdicts[-1].episode == 100
