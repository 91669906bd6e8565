"""Argparse types for a kind, and for how many samples of each kind are wanted."""

import argparse
import re

from boxpush_core.labels.kinds import check_kind
from boxpush_core.labels.marks import STATIC_MIX

USUAL_MIX = ",".join(f"{kind}={samples}" for kind, samples in STATIC_MIX.items())


def kind(text: str) -> str:
    try:
        return check_kind(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def mix(text: str) -> dict[str, int]:
    targets = {}
    for part in text.strip(", ").split(","):
        match = re.fullmatch(r"([^=:]+)[=:]\s*(\d{1,9})\s*", part)
        if not match or kind(match[1]) in targets:
            raise argparse.ArgumentTypeError(
                f"'{part}' does not fit in a mix: write it like {USUAL_MIX}, "
                "with each kind at most once"
            )
        targets[kind(match[1])] = int(match[2])
    return targets
