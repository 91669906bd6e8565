"""An executor for a node that mostly hears camera frames."""

from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.guard_condition import GuardCondition
from rclpy.impl.implementation_singleton import rclpy_implementation as _rclpy

_FOREVER = -1


class FrameExecutor(SingleThreadedExecutor):
    """Hands a raw message straight to its callback, and leaves all else to rclpy.

    rclpy's own loop would take as much CPU as all the rest of the node, since it runs for skipped
    frames too. Its EventsExecutor is still experimental.

    It serves one node, which must have no clients or tasks: those would not wake it. The callback
    of a raw subscription must take the message's info too.
    """

    def __init__(self) -> None:
        super().__init__()
        self._woken = GuardCondition(None, None, context=self.context)

    def wake(self) -> None:
        self._woken.trigger()

    def spin_once(self, timeout_sec: None = None) -> None:
        (node,) = self.get_nodes()
        subscriptions = list(node.subscriptions)
        waited = self._wait(subscriptions, list(node.timers), list(node.services))
        ready = waited.get_ready_entities("subscription")
        heard = [each for each in subscriptions if each.handle.pointer in ready]
        others = waited.get_ready_entities("timer") or waited.get_ready_entities("service")
        if others or not all(each.raw for each in heard):
            super().spin_once(0)
        elif heard and (taken := heard[0].handle.take_message(heard[0].msg_type, True)):
            heard[0].callback(*taken)

    def _wait(self, subscriptions: list[Any], timers: list[Any], services: list[Any]) -> Any:
        # The counts of subscriptions, guard conditions, timers, clients, services and events.
        counts = len(subscriptions), 1, len(timers), 0, len(services), 0
        waited = _rclpy.WaitSet(*counts, self.context.handle)
        waited.add_guard_condition(self._woken.handle)
        for subscription in subscriptions:
            waited.add_subscription(subscription.handle)
        for timer in timers:
            waited.add_timer(timer.handle)
        for service in services:
            waited.add_service(service.handle)
        waited.wait(_FOREVER)
        return waited
