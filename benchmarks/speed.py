"""Times boxpush beside its peers: ./run exec python benchmarks/speed.py [ROWS...] [--save]"""

import argparse
import datetime
import importlib
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any

from boxpush_core.files.outputs import atomic
from rows import ROOT, tables

# Modules of rows/, in the table's order. Each has `measure(folder)`.
GROUPS = (
    *("latency", "conversion", "jpeg", "node", "bags", "training"),
    *("camera", "evaluate", "demo", "arguments"),
)
RESULTS, PAGE = ROOT / "benchmarks/speed.json", ROOT / "docs/speed.md"
_TABLES = re.compile(r"(<!-- benchmarks/speed.py writes from here -->\n).*(<!-- to here -->)", re.S)


def setting() -> dict[str, str]:
    """What a result holds for: the machine, and the last commit that changed any code."""
    cpu = Path("/proc/cpuinfo").read_text()
    processor = re.search(r"^model(?: name)?\s*: (\D.*)", cpu, re.M | re.I)
    log = ["git", "log", "-1", "--format=%h", "--", "src", "benchmarks/rows", "uv.lock"]
    return {
        "machine": f"{len(os.sched_getaffinity(0))} cores of "
        f"{processor[1] if processor else platform.machine()}, "
        f"{'with' if 'avx512f' in cpu else 'without'} AVX-512",
        "commit": subprocess.check_output(log, cwd=ROOT, text=True).strip(),
    }


def save(results: dict[str, Any]) -> None:
    ordered = {name: results[name] for name in GROUPS if name in results}
    text = tables.markdown(ordered)
    page = _TABLES.sub(lambda marks: f"{marks[1]}\n{text}\n\n{marks[2]}", PAGE.read_text())
    for path, content in (RESULTS, json.dumps(ordered, indent=1) + "\n"), (PAGE, page):
        with atomic(path) as partial:
            partial.write_text(content)


def saved() -> dict[str, Any]:
    return json.loads(RESULTS.read_text()) if RESULTS.exists() else {}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", help=f"some of {', '.join(GROUPS)} (default: all)")
    add("--skip", nargs="+", default=[], choices=GROUPS, metavar="ROWS", help="leave these out")
    add("--save", action="store_true", help="replace these rows in speed.json and docs/speed.md")
    add("--resume", action="store_true", help="leave out those saved for this commit and machine")
    options = parser.parse_args()
    if unknown := sorted({*options.rows} - {*GROUPS}):
        parser.error(f"no rows '{unknown[0]}': choose from {', '.join(GROUPS)}")
    return options


def main() -> int:
    options, now = parse(), setting()
    if options.resume:
        options.skip += [name for name, group in saved().items() if now.items() <= group.items()]
    results, failed = {}, []
    with tempfile.TemporaryDirectory(prefix="boxpush-speed-") as folder:
        os.environ["BOXPUSH_CACHE"] = f"{folder}/cache"
        for name in (name for name in options.rows or GROUPS if name not in options.skip):
            print(f"{name}:", end=" ", file=sys.stderr, flush=True)
            start_s = time.monotonic()
            try:
                rows = importlib.import_module(f"rows.{name}").measure(Path(folder))
            except Exception:  # The others are still worth having.
                traceback.print_exc()
                failed.append(name)
                continue
            print(f"{time.monotonic() - start_s:.0f} s", file=sys.stderr)
            date = datetime.date.today().isoformat()
            results[name] = now | {"date": date, "rows": [row.document() for row in rows]}
            if options.save:
                save(saved() | {name: results[name]})
    print(tables.markdown(results) if results else "Nothing was measured.")
    if failed:
        print(f"These failed: {', '.join(failed)}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
