"""Notices lost packets in H.264, which FFmpeg's decoder conceals without a word.

Each picture carries a number that counts the reference pictures since the key frame (ITU-T H.264,
7.3.2.1 and 7.3.3). H.265 names its references, so there the decoder notices by itself.
"""

import re

_SLICE, _KEY_SLICE, _SEQUENCE_PARAMETERS = 1, 5, 7
_UNIT_START = re.compile(b"\x00\x00\x01(.)", re.DOTALL)
_PLAIN_PROFILES = (66, 77, 88)  # The others state their sample format.


class PictureCounter:
    def __init__(self) -> None:
        self._number_bits = 0
        self._next_number: int | None = None

    def follows(self, packet: bytes) -> bool:
        """False if a picture that this packet may need never came."""
        for start in _UNIT_START.finditer(packet):
            is_reference, kind = divmod(start[1][0], 32)
            try:
                if kind == _SEQUENCE_PARAMETERS:
                    self._number_bits = _number_bits(_Bits(packet[start.end() :][:1024]))
                elif kind in (_SLICE, _KEY_SLICE) and self._number_bits:
                    bits = _Bits(packet[start.end() : start.end() + 24])
                    for _ in ("first block", "slice type", "picture parameters"):
                        bits.golomb()
                    number, expected = bits.take(self._number_bits), self._next_number
                    self._next_number = (number + bool(is_reference)) % 2**self._number_bits
                    return kind == _KEY_SLICE or expected in (None, number)
            except ValueError:
                return False
        return True


class _Bits:
    def __init__(self, data: bytes) -> None:
        data = data.replace(b"\x00\x00\x03", b"\x00\x00")  # The 3 is there to avoid a unit's start.
        self._value, self._left = int.from_bytes(data, "big"), 8 * len(data)

    def take(self, count: int) -> int:
        self._left -= count
        taken, self._value = self._value >> self._left, self._value & (1 << self._left) - 1
        return taken

    def golomb(self) -> int:
        zeros = self._left - self._value.bit_length()
        return self.take(2 * zeros + 1) - 1


def _number_bits(bits: _Bits) -> int:
    profile = bits.take(8)
    bits.take(16)  # Constraints and level.
    bits.golomb()  # The parameters' id.
    if profile not in _PLAIN_PROFILES:
        is_full_chroma = bits.golomb() == 3
        bits.take(is_full_chroma)
        bits.golomb(), bits.golomb(), bits.take(1)  # Bit depths, and whether it is lossless.
        if bits.take(1):
            for number in range(12 if is_full_chroma else 8):
                if bits.take(1):
                    _skip_scaling_list(bits, 16 if number < 6 else 64)
    if (number_bits := bits.golomb() + 4) > 16:
        raise ValueError("not sequence parameters")
    return number_bits


def _skip_scaling_list(bits: _Bits, length: int) -> None:
    scale = 8
    for _ in range(length):
        code = bits.golomb()
        scale = (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256
        if not scale:
            return
