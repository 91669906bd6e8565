import os
from xml.etree import ElementTree

import pytest

from boxpush_ros.node.announcing import announcing_often
from programs import ROOT

VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"


@pytest.mark.parametrize("folder", ["deploy/robot", "src/boxpush_policy/config"])
def test_the_profile_gains_a_period_and_loses_nothing(monkeypatch, folder):
    path = str(ROOT / folder / "fastdds.xml")
    monkeypatch.setenv(VARIABLE, path)
    with announcing_often():
        amended = ElementTree.parse(os.environ[VARIABLE])
    assert os.environ[VARIABLE] == path
    period = amended.find("participant/rtps/builtin/discovery_config/leaseAnnouncement")
    assert [(it.tag, it.text) for it in period] == [("sec", "0"), ("nanosec", "500000000")]
    assert set(ElementTree.parse(path).getroot().itertext()) < set(amended.getroot().itertext())


def test_a_profile_that_cannot_be_read_is_left_to_fast_dds(monkeypatch):
    monkeypatch.setenv(VARIABLE, __file__)
    with announcing_often():
        assert os.environ[VARIABLE] == __file__
