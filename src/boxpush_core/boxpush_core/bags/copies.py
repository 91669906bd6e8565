"""Which bags only repeat what another holds, whatever their names and formats.

A bag is a copy if each of its frames and commands is in another, with the same topic, receive time
and bytes. Only bags whose first messages are in another are compared in full.
"""

import contextlib
import hashlib
import itertools
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32

from boxpush_core.bags.bag import Bag
from boxpush_core.bags.containers.storage import Topic
from boxpush_core.bags.messages import unpacked
from boxpush_core.bags.topics import CAMERAS, COMMANDS
from boxpush_core.errors import UserError
from boxpush_core.files.outputs import atomic, cache_folder

# A converter may sort messages by time, so a bag's first few are looked for among another's many.
_FEW, _MANY = 16, 64
_PRINT_BYTES = 8
_VERSION = 1  # Of the prints, which are remembered.


def find_copies(bags: Sequence[Bag]) -> dict[Path, Bag]:
    """For the path of each copy, whole or partial, the bag to use in its place."""
    # Of equal bags the first is kept: one with its metadata, and "a" before "a (copy)".
    distinct = sorted(
        {bag.path: bag for bag in bags}.values(), key=lambda b: (not b.listed, len(str(b.path)))
    )
    if len(distinct) < 2:
        return {}
    openings = [[p for f in bag.files for p in _prints(f, _MANY).tolist()] for bag in distinct]
    firsts = np.array([print_ for opening in openings for print_ in opening[:_FEW]], np.uint64)
    holders: dict[int, set[int]] = defaultdict(set)
    for number, may_hold in enumerate(_may_hold_excerpts(distinct)):
        inside = np.intersect1d(firsts, _all_prints(distinct[number])).tolist() if may_hold else []
        for print_ in openings[number] + inside:
            holders[print_].add(number)

    originals: dict[int, int] = {}
    for number, opening in reversed(list(enumerate(openings))):
        if not (first := opening[:_FEW]):
            continue
        suspects = set.intersection(*sorted((holders[print_] for print_ in first), key=len))
        for other in sorted(suspects - {number} - originals.keys()):
            if np.isin(_all_prints(distinct[number]), _all_prints(distinct[other])).all():
                originals[number] = other
                break

    def kept(number: int) -> Bag:
        return kept(originals[number]) if number in originals else distinct[number]

    return {distinct[number].path: kept(number) for number in originals}


def copy_note(copy: Path, original: Bag) -> str:
    return f"{copy} is a copy of {original.path}, or of a part of it, and is counted once."


def _may_hold_excerpts(bags: Sequence[Bag]) -> Iterator[bool]:
    """For each, whether another bag may begin in its midst."""
    starts_ns = [bag.start_ns() for bag in bags]
    known_ns = sorted(start_ns for start_ns in starts_ns if start_ns is not None)
    for bag, start_ns in zip(bags, starts_ns, strict=True):
        end_ns = bag.span_ns[1] if bag.span_ns else np.inf
        yield bool(bag.files) and bisect(known_ns, start_ns or 0) < bisect(known_ns, end_ns)


def _all_prints(bag: Bag) -> NDArray[np.uint64]:
    return np.concatenate([_prints(file, None) for file in bag.files])


def _prints(file: Path, most: int | None) -> NDArray[np.uint64]:
    """One for each frame and command. Remembered, since a file may have to be unpacked for them."""
    bag = Bag(file, [file])
    key = repr([file.resolve(), bag.state_on_disk(), most, _VERSION, CAMERAS, COMMANDS])
    note = cache_folder("bag_prints") / hashlib.sha256(key.encode()).hexdigest()
    if not note.exists():
        prints = b""
        with contextlib.suppress(UserError):  # Whoever reads the bag will be told.
            prints = b"".join(itertools.islice(_fingerprint(bag), most))
        with atomic(note) as partial:
            partial.write_bytes(prints)
    return np.fromfile(note, np.uint64)


def _fingerprint(bag: Bag) -> Iterator[bytes]:
    received_ns = 0

    def wanted(topic: Topic, time_ns: int) -> bool:
        nonlocal received_ns
        received_ns = time_ns
        return topic.type in CAMERAS or topic.type in COMMANDS

    for topic, data in bag.messages(wanted, lambda _problem: None):
        content = crc32(unpacked(data).rstrip(b"\0"))  # Writers pad a message's end as they like.
        message = f"{topic.name} {received_ns} {content}".encode()
        yield hashlib.blake2b(message, digest_size=_PRINT_BYTES).digest()
