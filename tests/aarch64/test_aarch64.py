"""The C++ cores, built for the robot's processor and run under qemu, against this machine's."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from programs import ROOT, needs

CROSS = "aarch64-linux-gnu-"
SOURCES = ROOT / "src/boxpush_policy/src/frame.cpp", ROOT / "src/boxpush_sim/src/render.cpp"

pytestmark = needs(CROSS + "g++", "qemu-aarch64", "x86_64-linux-gnu-g++")


def build(compiler, folder):
    """With the options that each package's own build uses."""
    for source in SOURCES:
        cmake = (source.parent / "CMakeLists.txt").read_text()
        options = re.search(r"target_compile_options\(\w+ PRIVATE([^)]*)", cmake)[1].split()
        subprocess.run([compiler, "-std=c++17", *options, "-c", source], cwd=folder, check=True)
    includes = [f"-I{source.parent}" for source in SOURCES]
    main = Path(__file__).with_name("cores.cpp")
    options = "-std=c++17", "-ffp-contract=off", "-O1", "-static", "-o", "cores"
    subprocess.run(
        [compiler, *options, *includes, main, *folder.glob("*.o")], cwd=folder, check=True
    )
    return folder


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folders = [tmp_path_factory.mktemp(name) for name in ("x86_64", "aarch64")]
    with ThreadPoolExecutor() as pool:
        return list(pool.map(build, ["x86_64-linux-gnu-g++", CROSS + "g++"], folders))


def pictures(*command):
    return np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, 72, 96, 3)


@pytest.mark.parametrize("core", ["frames", "simulator"])
def test_both_processors_give_the_same_bytes(builds, core):
    x86_64, aarch64 = builds
    expected = pictures(x86_64 / "cores", core)
    assert len({picture.tobytes() for picture in expected}) > 90
    emulated = pictures("qemu-aarch64", "-cpu", "cortex-a72", aarch64 / "cores", core)
    np.testing.assert_array_equal(emulated, expected)


@pytest.mark.parametrize(
    "instruction",
    [
        pytest.param(r"umlal2\s+v\d+\.8h", id="adding rows"),
        pytest.param(r"zip1\s+v\d+\.8h", id="turning a band"),
        pytest.param(r"mla\s+v\d+\.4s", id="adding columns"),
        pytest.param(r"umull2\s+v\d+\.2d", id="dividing"),
        pytest.param(r"smax\s+v\d+\.4s", id="YUV to RGB"),
        pytest.param(r"uzp2\s+v\d+\.16b", id="turning it back"),
    ],
)
def test_frame_conversion_runs_in_neon_registers(builds, instruction):
    code = subprocess.check_output([CROSS + "objdump", "-d", builds[1] / "frame.o"], text=True)
    assert re.search(rf"\b{instruction}", code)


def test_the_camera_compares_depths_in_neon_registers(builds):
    code = subprocess.check_output([CROSS + "objdump", "-d", builds[1] / "render.o"], text=True)
    assert re.search(r"\bfcmge\s+v\d+\.4s", code)
