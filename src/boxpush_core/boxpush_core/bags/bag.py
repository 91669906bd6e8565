"""A bag: which files make it up, which topics it holds, and its messages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from boxpush_core.bags.mcap_file import read_mcap
from boxpush_core.bags.sqlite_file import journals, read_sqlite
from boxpush_core.bags.storage import Report, Topic, Wanted
from boxpush_core.errors import NoDemonstration, UserError

METADATA = "metadata.yaml"
_STORAGE_NAME = re.compile(r"(?P<stem>[^.].*?)(_(?P<part>\d+))?\.(?P<format>mcap|db3)(\.zstd)?")


@dataclass
class Bag:
    path: Path  # Its folder, or its first file if it has no folder of its own.
    files: list[Path]
    listed: Counter[Topic] = field(default_factory=Counter)  # Messages, by its metadata.yaml.
    notes: list[str] = field(default_factory=list)

    def messages(self, wanted: Wanted, report: Report) -> Iterator[tuple[Topic, bytes]]:
        for file in self.files:

            def report_file(problem: str, name: str = file.name) -> None:
                report(f"{name} {problem}")

            if file.stat().st_size == 0 and not journals(file):
                report_file("is empty, as a recorder leaves it when killed with default flags")
            else:
                is_sqlite = file.name.removesuffix(".zstd").endswith(".db3")
                yield from (read_sqlite if is_sqlite else read_mcap)(file, wanted, report_file)

    def topics(self) -> Counter[Topic]:
        """The number of messages on each topic that has any."""
        if self.listed:
            return self.listed
        counts: Counter[Topic] = Counter()
        problems: list[str] = []

        def count(topic: Topic, _time_ns: int) -> bool:
            counts[topic] += 1
            return False

        list(self.messages(count, problems.append))
        if not counts:
            raise no_messages(self, problems)
        return counts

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
        bags = [Bag(path, [path])] if _STORAGE_NAME.fullmatch(path.name) else []
    if not bags and path.suffix == ".bag":
        raise UserError(f"{path} is a ROS 1 bag: convert it with 'rosbags-convert' first.")
    if not bags:
        raise UserError(f"no bag in {path}: give a bag's folder, or an .mcap or .db3 file.")
    return bags


def _search(folder: Path, visited: set[Path]) -> Iterator[Bag]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    entries = sorted((p for p in folder.iterdir() if p.name[0] != "."), key=_natural_order)
    files = [path for path in entries if _STORAGE_NAME.fullmatch(path.name) and path.is_file()]
    # A recorder that is killed while it compresses leaves both; the original is the whole one.
    packed_twins = {f"{file.name}.zstd" for file in files}
    files = [file for file in files if file.name not in packed_twins]
    if (folder / METADATA).is_file() and (described := _described(folder, files)):
        yield described
    else:
        groups = _split_recordings(files)
        yield from (Bag(folder if len(groups) == 1 else group[0], group) for group in groups)
    for entry in entries:
        if entry.is_dir() and entry.name != "lost+found":  # On a stick, and root's alone.
            yield from _search(entry, visited)


def _described(folder: Path, files: list[Path]) -> Bag | None:
    """The bag as its metadata.yaml has it. The files say all that is needed if that is no use."""
    try:
        document = yaml.load((folder / METADATA).read_bytes(), yaml.CSafeLoader)
        information = document["rosbag2_bagfile_information"]
        names = [_unpacked_name(Path(name)) for name in information["relative_file_paths"]]
        listed: Counter[Topic] = Counter()
        for entry in information["topics_with_message_count"]:
            topic = Topic(*(str(entry["topic_metadata"][key]) for key in Topic._fields))
            listed[topic] += int(entry["message_count"])
    except (yaml.YAMLError, KeyError, TypeError, ValueError):
        return None
    present = {_unpacked_name(file): file for file in files}
    found = [present[name] for name in dict.fromkeys(names) if name in present]
    if files and not found:
        return None
    notes = [f"{name} is missing" for name in names if name not in present]
    notes += [f"{name} is not in {METADATA}, so not read" for name in sorted({*present} - {*names})]
    return Bag(folder, found, +listed, notes)


def _split_recordings(files: list[Path]) -> list[list[Path]]:
    """NAME_0, NAME_1 ... are parts of one recording. Any other file is a bag by itself."""
    names = {file: name for file in files if (name := _STORAGE_NAME.fullmatch(file.name))}
    split = {name["stem"] for name in names.values() if name["part"] == "0"}
    groups: dict[object, list[Path]] = defaultdict(list)
    for file, name in names.items():
        is_part = name["part"] and name["stem"] in split
        groups[name.group("stem", "format") if is_part else file].append(file)
    return list(groups.values())


def _unpacked_name(path: Path) -> str:
    return path.name.removesuffix(".zstd")


def _natural_order(path: Path) -> list[str]:
    return [
        piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", path.name)
    ]
