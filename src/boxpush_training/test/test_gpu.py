import ctypes
import os
import subprocess
import sys

import pytest

from boxpush_core.errors import UserError
from boxpush_training import gpu


def test_cusolver_is_then_found_by_name_as_tensorflow_asks_for_it(tmp_path, monkeypatch):
    name = "libcusolver.so.0"
    library = tmp_path / "nvidia/cusolver/lib" / name
    library.parent.mkdir(parents=True)
    compiler = [os.environ.get("CXX", "c++"), "-shared", "-xc", f"-Wl,-soname,{name}"]
    subprocess.run([*compiler, "-o", library, "-"], input=b"int f() { return 7; }", check=True)
    with pytest.raises(OSError, match=name):
        ctypes.CDLL(name)
    monkeypatch.syspath_prepend(tmp_path)
    gpu.prepare()
    assert ctypes.CDLL(name).f() == 7


def test_training_does_not_fall_back_to_the_cpu_in_silence():
    result = subprocess.run(
        [sys.executable, "-c", "import boxpush_training.backend"],
        env=os.environ | {"BOXPUSH_GPU": "1", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert "UserError: BOXPUSH_GPU asks for a GPU, but CUDA_VISIBLE_DEVICES=" in result.stderr


def test_nor_if_tensorflow_turns_the_card_down(monkeypatch):
    monkeypatch.setenv("BOXPUSH_GPU", "1")
    gpu.confirm(found=1)
    with pytest.raises(UserError, match="TF_CPP_MIN_LOG_LEVEL=0"):
        gpu.confirm(found=0)
