"""What a frame's stamp says about its camera."""


def is_repeat(stamp_ns: int, previous_stamp_ns: int) -> bool:
    """A hung driver may send one frame for ever."""
    # Zero is no stamp at all. Other stamps are only compared, as they may be on any clock.
    return stamp_ns != 0 and stamp_ns == previous_stamp_ns
