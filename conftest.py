"""What every test shares: loopback-only DDS, a private cache, and the `boxpush` command."""

import itertools
import json
import os
import signal
import subprocess

import hypothesis
import pytest

from boxpush_ros.node.announcing import announcing_often

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.pop("ROS_STATIC_PEERS", None)
os.environ["QT_QPA_PLATFORM"] = "offscreen"
# A shell's background job ignores Ctrl-C, and so would all that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# Never domain 0, where a lab's real robots may be, nor one that another worker uses.
_worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
_domains = itertools.cycle(range(1 + _worker, 101, _workers))


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left with one when the others are done."""
    longest = ("test_study_", "test_pipeline", "test_docs", "test_demo")
    items.sort(key=lambda item: not item.path.stem.startswith(longest))


@pytest.fixture(autouse=True, scope="session")
def _private_folders(tmp_path_factory):
    os.environ["BOXPUSH_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros_home"))


@pytest.fixture(autouse=True, scope="session")
def _quick_discovery():
    """Or many a test would wait 3 s for its nodes to find each other."""
    with announcing_often():
        yield


@pytest.fixture(autouse=True)
def _own_domain(monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(next(_domains)))


class Boxpush:
    """Runs the installed command as a user does."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments):
        command = ["boxpush", *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def json(self, *arguments):
        result = self(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def refusal(self, *arguments):
        """The line with which a user's mistake is refused."""
        result = self(*arguments)
        assert result.returncode == 2, result.stderr
        assert "Traceback" not in result.stderr
        assert result.stdout == ""
        return result.stderr.splitlines()[-1]


@pytest.fixture
def boxpush(tmp_path):
    return Boxpush(tmp_path)
