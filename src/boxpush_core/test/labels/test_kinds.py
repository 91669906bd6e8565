import pytest

from boxpush_core.labels.kinds import check_kind
from boxpush_core.labels.marks import KINDS


@pytest.mark.parametrize(
    "word", [*KINDS, "corner", "static2", "static_dim", "low-light", "station", "simple", "tür"]
)
def test_a_lab_names_its_own_kinds(word):
    assert check_kind(f" {word.upper()}") == word


def test_accents_are_stored_one_way():
    assert check_kind("tu\N{COMBINING DIAERESIS}r") == "tür"


@pytest.mark.parametrize("kind", KINDS)
def test_every_slip_of_one_key_in_a_usual_kind_is_caught(kind):
    for at in range(len(kind)):
        before, letter, after = kind[:at], kind[at], kind[at + 1 :]
        slips = {"", "x", 2 * letter}
        for slip in {before + typed + after for typed in slips} | {kind + "s", kind + "_"}:
            with pytest.raises(ValueError, match=f"did you mean '{kind}'"):
                check_kind(slip)


@pytest.mark.parametrize("word", ["", "two words", "a/b", "<b>", "=1+1", "7", "x" * 33])
def test_a_kind_is_one_plain_word(word):
    with pytest.raises(ValueError, match="cannot name a kind"):
        check_kind(word)
