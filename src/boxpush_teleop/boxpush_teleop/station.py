"""The operator's end of a recording: what to send to the robot, and what to tell the person."""

from collections.abc import Callable

from boxpush_core.marks import OperatorState
from boxpush_teleop.intent import HOLD, Device, Doubt, Intent, Press
from boxpush_teleop.marker import Marker, Reply
from boxpush_teleop.rumble import ALARM, REFUSED, STILL_THERE, Rumble, confirmation
from boxpush_teleop.status import LatestStatus

SEND_PERIOD_S = 0.05
_REMIND_EVERY_S = 10.0
_FORGOTTEN_AFTER_S = 20.0  # longer than driving to the next episode's start takes


class Station:
    """`say(text, is_warning)` tells the person."""

    def __init__(self, device: Device, marker: Marker, say: Callable[[str, bool], None]) -> None:
        self.marker = marker
        self.status = LatestStatus()
        self.rumble = Rumble()
        self._device = device
        self._say = say
        self._sent: Intent | None = None
        self._pressed = False
        self._problems: list[str] | None = None
        self._alarm_s = -float("inf")
        self._samples = 0
        self._doubt = Doubt.NONE

    def press(self, press: Press, now_s: float) -> bool:
        """Whether it was carried out."""
        return self._press(press, now_s).done

    def press_from_afar(self, press: Press, now_s: float) -> Reply:
        """A window's button. While the device is silent so are we, and the mark would be lost."""
        if self._device.intent(now_s) is None:
            return Reply(False, "teleop is silent: connect its pad, or press one of its keys")
        return self._press(press, now_s)

    def _press(self, press: Press, now_s: float) -> Reply:
        reply = self.marker.press(press, now_s)
        self._pressed = True
        self._say(reply.text, not reply.done)
        self.rumble.play(confirmation(press, reply.done, self.marker.kind), now_s)
        if reply.done and press is Press.START and self.status.get(now_s).problems:
            self._alarm(now_s)
        return reply

    def has_news(self, now_s: float) -> bool:
        return self._pressed or self._device.intent(now_s) != self._sent

    def message(self, now_s: float) -> OperatorState | None:
        """What to send now; None to stay silent."""
        self._mind_the_contact(now_s)
        self._sent, self._pressed = self._device.intent(now_s), False
        return None if self._sent is None else self.marker.state(self._sent, now_s)

    def farewell(self, now_s: float) -> OperatorState | None:
        """The last message. It stops a robot that we drive, and does not release it."""
        if self._sent is None:
            return None
        # Whoever quits may have just seen that the pad is lost.
        if self._doubt is not Doubt.LOST and (contact := self._device.contact(now_s)):
            self.marker.erase_since(contact.sure_s, now_s)
        return self.marker.state(HOLD if self._sent.driving else self._sent, now_s)

    def watch(self, now_s: float) -> None:
        """Raises the alarm on a new problem, and again and again while an episode suffers it."""
        self._notice_a_forgotten_start(now_s)
        problems = list(self.status.get(now_s).problems)
        before, self._problems = self._problems, problems
        if before is None:
            return  # not recording is normal at the start, and in a plain take-over
        overdue = self.marker.episode and now_s - self._alarm_s > _REMIND_EVERY_S
        if set(problems) - set(before) or (problems and overdue):
            self._alarm(now_s)
        elif before and not problems:
            self._say("the recorder is ready", False)

    def summary(self, now_s: float) -> str:
        status = self.status.get(now_s)
        figures = [status.rates, status.mix] if status.kinds else []
        return " | ".join([*status.problems, str(self.marker), *figures])

    def _mind_the_contact(self, now_s: float) -> None:
        contact = self._device.contact(now_s)
        before, self._doubt = self._doubt, contact.doubt if contact else Doubt.NONE
        if contact is None or self._doubt is before:
            return
        if self._doubt is Doubt.RISING:
            self.rumble.play(STILL_THERE, now_s)
        elif self._doubt is Doubt.LOST:
            erased_s = self.marker.erase_since(contact.sure_s, now_s)
            erased = f", and its last {erased_s:.1f} s are erased" if erased_s else ""
            self._say(f"the pad may be lost, so the robot waits{erased}: move a stick", True)
            self.rumble.play(REFUSED, now_s)

    def _notice_a_forgotten_start(self, now_s: float) -> None:
        # Until our first Start, driving counts unless the bag has episodes from before we were
        # restarted. Only the recorder's count can tell.
        status = self.status.get(now_s)
        before, self._samples = self._samples, sum(status.samples)
        if not self.marker.started and (status.problems or self._samples != before):
            self.marker.outside_s = 0.0
        if self.marker.outside_s > _FORGOTTEN_AFTER_S:
            self.marker.outside_s = 0.0
            self._say("no episode is open: this driving does not count", True)
            self.rumble.play(REFUSED, now_s)

    def _alarm(self, now_s: float) -> None:
        self._alarm_s = now_s
        self.rumble.play(ALARM, now_s)
        for problem in self.status.get(now_s).problems:
            self._say(problem, True)
