"""Has the gate announce itself often, so that a program which has just started can stop it soon.

A Fast DDS process answers a newcomer once. If that packet is lost, or comes before the newcomer
listens, the process stays unknown until its next announcement, which by default takes up to 3 s.
Nothing that the newcomer sends makes it answer again.
"""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from xml.etree import ElementTree

_PERIOD_NS = 500_000_000
_VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"


@contextlib.contextmanager
def announcing_often() -> Iterator[None]:
    """Make the first node inside. Only a profile can set the period, so this amends a copy."""
    with contextlib.ExitStack() as stack:
        # A gate must run all the same. Fast DDS says what is wrong with a profile.
        with contextlib.suppress(KeyError, OSError, ElementTree.ParseError):
            path = os.environ[_VARIABLE]
            copy = stack.enter_context(tempfile.NamedTemporaryFile(suffix=".xml", buffering=0))
            copy.write(_amended(ElementTree.parse(path).getroot()))
            stack.callback(os.environ.update, {_VARIABLE: path})
            os.environ[_VARIABLE] = copy.name
        yield


def _amended(profiles: ElementTree.Element) -> bytes:
    for element in profiles.iter():
        element.tag = element.tag.rpartition("}")[2]  # Fast DDS knows no XML namespaces.
    for participant in profiles.iterfind(".//participant[@is_default_profile='true']"):
        period = _child(participant, "rtps", "builtin", "discovery_config", "leaseAnnouncement")
        if len(period) == 0:  # A user's own choice stands.
            _child(period, "sec").text = "0"
            _child(period, "nanosec").text = str(_PERIOD_NS)
    return ElementTree.tostring(profiles)


def _child(element: ElementTree.Element, *tags: str) -> ElementTree.Element:
    """Made if it is missing."""
    for tag in tags:
        found = element.find(tag)
        element = ElementTree.SubElement(element, tag) if found is None else found
    return element
