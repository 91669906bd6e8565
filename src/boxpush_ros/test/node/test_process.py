import subprocess

import pytest

CHILD = """
import os, time
import boxpush_ros.node.process as process
parent = os.getppid()
if {early}:
    print(flush=True)
    while os.getppid() == parent:
        time.sleep(0.01)
stop = process.stop_requested()
if not {early}:
    print(flush=True)
print(stop.wait(20))
"""


@pytest.mark.parametrize("early", [False, True], ids=["while running", "while starting"])
def test_a_process_learns_that_its_parent_died(early):
    command = ["sh", "-c", 'python -c "$0"; true', CHILD.format(early=early)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        parent.stdout.readline()
        parent.kill()
        assert parent.stdout.readline() == "True\n"
