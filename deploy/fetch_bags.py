"""Copies one robot's bags to this machine and verifies them. pull.yaml runs it, with JSON."""

import fcntl
import hashlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from robot.bags import Checksums, place, sha256_of, sync


def holds(folder: Path, files: Checksums) -> bool:
    return all(
        (folder / name).is_file() and sha256_of(folder / name) == sha256
        for name, sha256 in files.items()
    )


def download(ssh: list[str], source: str, folder: str, files: Checksums, partial: Path) -> None:
    """What a broken transfer left in `partial` is compared block by block, and kept if right."""
    partial.mkdir(parents=True, exist_ok=True)
    for stray in partial.iterdir():
        if stray.name not in files:
            stray.unlink()
    # rsync splits this itself, and knows only quotes.
    shell = " ".join("'" + word.replace("'", "''") + "'" for word in ssh)
    command = ["rsync", "--inplace", "--ignore-times", "--protect-args", "--timeout=120"]
    command += ["--copy-links", "--from0", "--files-from=-", "--no-relative"]
    command += ["--rsh", shell, f"{source}/", f"{partial}/"]
    # Only in this list does rsync take * and [ as text. After ./ it takes # and ; so too.
    listed = os.fsencode("\0".join(f"./{folder}/{file}" for file in files))
    result = subprocess.run(command, input=listed, capture_output=True)
    if result.returncode:
        raise OSError(os.fsdecode(result.stderr).strip().partition("\n")[0] or "rsync was ended")
    if not holds(partial, files):
        raise OSError("its copy has the wrong checksum")


def fetch(ssh: list[str], source: str, name: str, files: Checksums, out: Path) -> bool:
    """Whether the bag was new. Once this returns, the bag is whole and on the disk."""
    target, number = out / name, 1
    # A robot whose bags were freed uses their names again.
    while target.exists() and not holds(target, files):
        number += 1
        target = out / f"{name}.{number}"
    new = not target.exists()
    if new:
        # Hidden, so that training passes it by. Flat, since one bag's folder may hold another's.
        partial = out / ".partial" / hashlib.sha256(os.fsencode(name)).hexdigest()[:16]
        download(ssh, source, place(name), files, partial)
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.rename(target)
    folders = [folder for folder in target.parents if folder.is_relative_to(out.parent)]
    for path in [*(target / file for file in files), target, *folders]:
        sync(path)
    return new


def main() -> None:
    job = json.load(sys.stdin)
    ssh = ["ssh", *shlex.split(job["ssh_arguments"])]
    for option, value in job["ssh_options"].items():
        ssh += [option, str(value)] if value else []
    survey = json.loads(job["survey"])
    source = f"{job['host']}:{survey['folder']}"
    out = Path(job["out"])
    out.mkdir(exist_ok=True)
    fcntl.flock(os.open(out, os.O_RDONLY), fcntl.LOCK_EX)  # Against a second pull.
    verified, new, problems = {}, 0, []
    for name, files in survey["finished"].items():
        try:
            new += fetch(ssh, source, name, files, out)
            verified[name] = files
        except OSError as error:
            problems.append(f"; {name}: {error} (pull again)")
    remarks = [f"; {name} is still being recorded" for name in survey["recording"]] + problems
    result = {
        "new": new,
        "known": len(verified) - new,
        "failed": bool(problems),
        "remarks": "".join(remarks).encode(errors="backslashreplace").decode(),
        "request_to_free": json.dumps(job["request"] | {"bags": verified}),
    }
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
