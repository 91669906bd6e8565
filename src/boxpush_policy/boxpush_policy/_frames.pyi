from boxpush_core.images import Pixels

MAX_PIXELS: int

def to_input(
    data: Pixels,
    width: int,
    height: int,
    step: int,
    encoding: str,
    big_endian: bool,
    full_range: bool,
    out: Pixels,
) -> None: ...
