from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from boxpush_core.errors import UserError
from boxpush_training.fit import checkpoint
from boxpush_training.model.damage import checkpoint_looks_damaged

V1 = Path(__file__).parents[4] / "tests/stored/v1/run"


@pytest.fixture(scope="module")
def stored():
    return checkpoint.read(V1)


def opened(folder, content):
    """What is read from these bytes, or None if they are refused."""
    (folder / checkpoint.FILE_NAME).write_bytes(content)
    try:
        return checkpoint.read(folder)
    except UserError as refusal:
        assert "damaged" in str(refusal) or "later boxpush" in str(refusal)
        return None


def test_any_flipped_bit_or_cut_is_refused(stored, tmp_path):
    checkpoint.write(tmp_path, stored.state, stored.arrays)
    whole, random = (tmp_path / checkpoint.FILE_NAME).read_bytes(), np.random.default_rng(0)
    assert opened(tmp_path, whole).state == stored.state
    assert not opened(tmp_path, whole[:-100])
    for at in [*random.integers(len(whole), size=100), *random.integers(3000, size=100)]:
        content = bytearray(whole)
        content[at] ^= 1 << random.integers(8)
        assert not opened(tmp_path, content)


def test_no_zeroed_sector_changes_the_network_of_a_checkpoint_with_no_checksum(stored, tmp_path):
    whole, refused = (V1 / checkpoint.FILE_NAME).read_bytes(), 0
    for at in range(0, len(whole) - 512, 512):
        damaged = opened(tmp_path, whole[:at] + bytes(512) + whole[at + 512 :])
        refused += not damaged
        for name, array in damaged.arrays.items() if damaged else ():
            assert name.startswith("optimizer/") or (array == stored.arrays[name]).all()
    assert refused > 40


@pytest.mark.parametrize(("moment", "damaged"), [(0.0, False), (0.1, True)])
def test_a_bias_may_be_zero_only_if_it_never_learned(moment, damaged):
    arrays = {"head/2": np.zeros(512), "optimizer/rest/2": np.full(512, moment)}
    assert checkpoint_looks_damaged(arrays, step=9) == damaged


def test_a_later_version_asks_for_an_update(tmp_path):
    save_file({}, tmp_path / checkpoint.FILE_NAME, {"boxpush": '{"format_version": 3}'})
    with pytest.raises(UserError, match="later boxpush"):
        checkpoint.read(tmp_path)
