"""A bag: which files make it up, which topics it holds, and its messages."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from boxpush_core.bags.containers.formats import SUFFIX, reader_of
from boxpush_core.bags.containers.ros1_file import indexed_counts, read_ros1
from boxpush_core.bags.containers.sqlite_file import journals, read_sqlite
from boxpush_core.bags.containers.storage import Report, Topic, Wanted, is_packed
from boxpush_core.bags.topics import CAMERAS
from boxpush_core.errors import NoDemonstration, UserError
from boxpush_core.files.yaml_limits import check_extent

METADATA = "metadata.yaml"
_MAX_METADATA_BYTES, _MAX_METADATA_VALUES = 8_000_000, 300_000  # Thousands of topics and parts.
_OPENING = 64  # Messages, among which a file's cameras show.
_PART = re.compile(r"(?P<stem>.+)_(?P<number>\d+)")
_PACKED = re.compile(r"\.zstd?$", re.IGNORECASE)


@dataclass
class Bag:
    path: Path  # Its folder, or its first file if it has no folder of its own.
    files: list[Path]
    listed: Counter[Topic] = field(default_factory=Counter)  # Messages, by its metadata.yaml.
    notes: list[str] = field(default_factory=list)
    span_ns: tuple[int, int] | None = None  # From its first message to its last, likewise.

    def messages(self, wanted: Wanted, report: Report) -> Iterator[tuple[Topic, bytes]]:
        for file in self.files:

            def report_file(problem: str, name: str = file.name) -> None:
                report(f"{name} {problem}")

            if file.stat().st_size == 0 and not journals(file):
                report_file("is empty, as a recorder leaves it when killed with default flags")
            elif read := reader_of(file):
                yield from read(file, wanted, report_file)

    def topics(self) -> Counter[Topic]:
        """The number of messages on each topic that has any."""
        if self.listed:
            return self.listed
        counts: Counter[Topic] = Counter()
        problems: list[str] = []

        def count(topic: Topic, _time_ns: int) -> bool:
            counts[topic] += 1
            return False

        for file in self.files:
            if reader_of(file) is read_ros1 and (indexed := indexed_counts(file)):
                counts.update(indexed)
            else:
                list(Bag(file, [file]).messages(count, problems.append))
        if not counts:
            raise no_messages(self, problems)
        return counts

    def start_ns(self) -> int | None:
        if self.span_ns:
            return self.span_ns[0]
        return _start_ns(self.files[0]) if self.files else None

    def state_on_disk(self) -> list[object]:
        """Differs after any change to the bag. Unlike mtime, no program can set ctime back."""
        files = [*self.files, *(journal for file in self.files for journal in journals(file))]
        stats = [(file.name, file.stat()) for file in files]
        changes = [(name, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats]
        return [changes, sorted(self.listed.items()), self.notes]


def no_messages(bag: Bag, problems: list[str]) -> NoDemonstration:
    cause = f" ({problems[0]})" if problems else ""
    return NoDemonstration(
        f"{bag.path} holds no messages{cause}: record it again, or leave it out."
    )


def find_bags(path: Path) -> list[Bag]:
    """The bag at `path`, or all bags at any depth below it."""
    if not path.exists():
        raise UserError(f"{path}: no such bag or folder. Check the path.")
    if path.name == METADATA:
        path = path.parent
    if path.is_dir():
        bags = list(_search(path, set()))
    else:
        bags = [Bag(path, [path])] if reader_of(path) else []
    if not bags:
        raise UserError(f"no bag in {path}: give a bag's folder, or an .mcap, .db3 or .bag file.")
    return bags


def _search(folder: Path, visited: set[Path]) -> Iterator[Bag]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    entries = sorted((p for p in folder.iterdir() if p.name[0] != "."), key=_natural_order)
    files = [path for path in entries if reader_of(path)]
    # A recorder that is killed while it compresses leaves both; the original is the whole one.
    packed_twins = {f"{file.name}.zstd" for file in files}
    files = [file for file in files if file.name not in packed_twins]
    # On a stick, lost+found is root's alone.
    folders = [entry for entry in entries if entry.is_dir() and entry.name != "lost+found"]
    below = [bag for entry in folders for bag in _search(entry, visited)]
    described = _described(folder, files) if (folder / METADATA).is_file() else None
    if described:
        yield described
        files = [file for file in files if file not in described.files]
    groups = _split_recordings(files)
    has_own_folder = len(groups) == 1 and not described and not below
    yield from (Bag(folder if has_own_folder else group[0], group) for group in groups)
    yield from below


def _described(folder: Path, files: list[Path]) -> Bag | None:
    """The bag as its metadata.yaml has it. The files say all that is needed if that is no use."""
    try:
        if (folder / METADATA).stat().st_size > _MAX_METADATA_BYTES:
            return None
        content = (folder / METADATA).read_bytes()
        check_extent(yaml.parse(content, yaml.CSafeLoader), _MAX_METADATA_VALUES)
        document = yaml.load(content, yaml.CSafeLoader)
        information = document["rosbag2_bagfile_information"]
        names = [_unpacked_name(Path(name)) for name in information["relative_file_paths"]]
        listed: Counter[Topic] = Counter()
        for entry in information["topics_with_message_count"]:
            topic = Topic.stored(*(str(entry["topic_metadata"][key]) for key in Topic._fields))
            listed[topic] += int(entry["message_count"])
        start_ns = int(information.get("starting_time", {}).get("nanoseconds_since_epoch", 0))
        end_ns = start_ns + int(information.get("duration", {}).get("nanoseconds", 0))
        starts_ns = {
            part["starting_time"]["nanoseconds_since_epoch"]: _unpacked_name(Path(part["path"]))
            for part in information.get("files") or ()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError, OverflowError):
        return None
    present = {_unpacked_name(file): file for file in files}
    if len(names) > 1 and not present.keys() >= {*names}:
        for name, file in list(present.items()):
            if name not in names and (old_name := starts_ns.get(_start_ns(file))):
                present.setdefault(old_name, file)  # A part that was renamed.
    found = [present[name] for name in dict.fromkeys(names) if name in present]
    if files and not found:
        return None
    notes = [f"{name} is missing" for name in names if name not in present]
    return Bag(folder, found, +listed, notes, (start_ns, end_ns) if end_ns > start_ns else None)


def _split_recordings(files: list[Path]) -> list[list[Path]]:
    """NAME_0, NAME_1 ... are parts of one recording, if their times and cameras agree."""
    groups: list[list[Path]] = []
    split: dict[object, list[Path]] = {}
    for file in files:
        part = _PART.fullmatch(SUFFIX.sub("", file.name))
        key = (part["stem"], reader_of(file)) if part else None
        if key in split and _continues(split[key][-1], file):
            split[key].append(file)
        else:
            groups.append([file])
            if part and int(part["number"]) == 0:
                split[key] = groups[-1]
    return groups


def _continues(earlier: Path, later: Path) -> bool:
    openings = [_opening(file, _OPENING) for file in (earlier, later)]
    cameras, next_cameras = ({t for t, _ in each if t.type in CAMERAS} for each in openings)
    if cameras and next_cameras and cameras.isdisjoint(next_cameras):
        return False
    return not all(openings) or openings[1][0][1] > openings[0][0][1]


def _start_ns(file: Path) -> int | None:
    return next((time_ns for _, time_ns in _opening(file, 1)), None)


def _opening(file: Path, count: int) -> list[tuple[Topic, int]]:
    """The topic and receive time of each of its first messages."""
    heard: list[tuple[Topic, int]] = []

    def wanted(topic: Topic, time_ns: int) -> bool:
        heard.append((topic, time_ns))
        return len(heard) >= count

    # Only reading the bag should pay for unpacking a database, or refuse it.
    if not (is_packed(file) and reader_of(file) is read_sqlite):
        with contextlib.suppress(UserError):
            next(Bag(file, [file]).messages(wanted, lambda _problem: None), None)
    return heard


def _unpacked_name(path: Path) -> str:
    return _PACKED.sub("", path.name)


def _natural_order(path: Path) -> list[str]:
    return [
        piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", path.name)
    ]
