import pytest
from PyQt5.QtWidgets import QApplication

from teleop_rig import rig

__all__ = ["rig"]


@pytest.fixture(autouse=True, scope="session")
def _qt():
    yield QApplication.instance() or QApplication([])
