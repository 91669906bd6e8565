import math
import os
import pty
import signal
import termios

import pytest
from boxpush_msgs.msg import Operator


@pytest.mark.parametrize("ending", ["interrupt", "hang-up"])
def test_keys_in_a_terminal_drive_and_its_end_leaves_the_robot_held(rig, ending):
    sent = rig.listen(Operator, "operator")
    ours, theirs = pty.openpty()
    settings = termios.tcgetattr(theirs)
    keyboard = rig.start("boxpush_teleop", "keyboard_node", stdin=theirs, stdout=theirs)

    def hold_key():
        os.write(ours, b"\x1b[A")

    rig.wait(until=lambda: termios.tcgetattr(theirs) != settings)
    rig.wait(until=lambda: sent and sent[-1].linear == 0.25, doing=hold_key)
    rig.wait(until=lambda: math.isnan(sent[-1].linear))
    rig.wait(until=lambda: sent[-1].linear == 0.25, doing=hold_key)
    if ending == "hang-up":
        os.close(ours)
    keyboard.send_signal(signal.SIGHUP if ending == "hang-up" else signal.SIGINT)
    rig.wait(until=lambda: keyboard.poll() is not None and math.isnan(sent[-1].linear))
    assert all(message.driving for message in sent)
    if ending == "interrupt":
        assert termios.tcgetattr(theirs) == settings
        os.close(ours)
    os.close(theirs)
