"""How many samples of each kind are wanted, as a person types it."""

import argparse
import re

from boxpush_core.marks import KINDS, STATIC_MIX

USUAL_MIX = ",".join(f"{kind}={samples}" for kind, samples in STATIC_MIX.items())


def mix(text: str) -> dict[str, int]:
    """An argparse type."""
    targets = {}
    for part in text.lower().strip(", ").split(","):
        match = re.fullmatch(r"\s*(\w+)\s*[=:]\s*(\d{1,9})\s*", part)
        if not match or match[1] not in KINDS or match[1] in targets:
            raise argparse.ArgumentTypeError(
                f"'{part}' does not fit in a mix: write it like {USUAL_MIX}, "
                f"with each of {', '.join(KINDS)} at most once"
            )
        targets[match[1]] = int(match[2])
    return targets
