import hashlib
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxpush_core.command import Limits
from boxpush_core.errors import UserError
from boxpush_core.images import RawImage
from boxpush_policy import Policy
from boxpush_policy.model_file import ModelInfo, read_model, write_model
from tiny_model import tiny_graph, tiny_model

INFO = ModelInfo(
    experts=2, limits=Limits(0.3, 1.5), camera_sizes=((640, 480),), provenance={"bags": ["é"]}
)


def append_description(path, graph, **document):
    path.write_bytes(graph)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("boxpush.json", json.dumps(document))


def refusal(path):
    with pytest.raises(UserError) as caught:
        Policy.load(path)
    assert "\n" not in str(caught.value)
    assert str(path) in str(caught.value)
    return str(caught.value)


def test_what_is_written_is_read_back(tmp_path):
    graph = tiny_graph(INFO)
    write_model(tmp_path / "a", graph, INFO)
    digest = hashlib.sha256((tmp_path / "a").read_bytes()).hexdigest()
    assert read_model(tmp_path / "a") == (graph, INFO, digest)


def test_format_1_as_documented_opens(tmp_path):
    graph = tiny_graph(INFO)
    append_description(
        tmp_path / "a",
        graph,
        format_version=1,
        width=96,
        height=72,
        rate_hz=5.0,
        limits=[0.3, 1.5],
        history=5,
        experts=2,
        camera_sizes=[[640, 480]],
        provenance={"bags": ["é"]},
        graph_sha256=hashlib.sha256(graph).hexdigest(),
    )
    assert Policy.load(tmp_path / "a").info == INFO


def test_files_that_are_no_model_are_refused(tmp_path):
    path = tmp_path / "a"
    assert "does not exist" in refusal(path)
    assert "is no file" in refusal(tmp_path)
    for content in (b"", b"version https://git-lfs.github.com/spec/v1\n"):
        path.write_bytes(content)
        assert "not a TFLite model" in refusal(path)
    path.write_bytes(tiny_graph(INFO))
    assert "boxpush did not write" in refusal(path)
    append_description(path, tiny_graph(INFO), format_version=2, something_new=1)
    assert "update boxpush" in refusal(path)
    write_model(path, tiny_graph(INFO), ModelInfo(experts=2, width=64))
    assert "no uint8 tensor 'image'" in refusal(path)
    write_model(path, b"\xff\xff\xff\x7fTFL3" + bytes(99), INFO)
    assert "cannot run here" in refusal(path)


@pytest.mark.parametrize(
    ("text", "packing", "words"),
    [
        (" " * 9_000_000, zipfile.ZIP_DEFLATED, "description of over"),
        ("[" * 100_000, zipfile.ZIP_DEFLATED, "description of over"),
        ('{"provenance":' * 300 + "1" + "}" * 300, zipfile.ZIP_STORED, "description of over"),
        ("{}", zipfile.ZIP_BZIP2, "boxpush did not write"),
    ],
    ids=["long", "too deep to parse", "deep", "unbounded packing"],
)
def test_a_description_that_could_fill_the_memory_is_refused(tmp_path, text, packing, words):
    (tmp_path / "a").write_bytes(tiny_graph(INFO))
    with zipfile.ZipFile(tmp_path / "a", "a", packing) as archive:
        archive.writestr("boxpush.json", text)
    assert words in refusal(tmp_path / "a")


@pytest.mark.parametrize(("yuv_range", "level"), [("limited", 255), ("full", 235)])
def test_a_model_reads_yuv_as_its_training_did(tmp_path, yuv_range, level):
    write_model(tmp_path / "a", tiny_graph(INFO), INFO.model_copy(update={"yuv_range": yuv_range}))
    policy = Policy.load(tmp_path / "a")
    policy.step(RawImage(2, 2, "yuyv", 4, bytes([235, 128] * 4)))
    assert (policy.last_input == level).all()


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_damage_anywhere_is_refused_or_harmless(tmp_path_factory, place, cut):
    path = tiny_model(tmp_path_factory.getbasetemp() / "damaged.tflite")
    intact, content = read_model(path), bytearray(path.read_bytes())
    index = int(place * len(content))
    content[index] ^= 0x10
    path.write_bytes(content[:index] if cut else content)
    try:
        assert read_model(path)[:2] == intact[:2]  # As when a date in the zip was hit.
    except UserError:
        refusal(path)
