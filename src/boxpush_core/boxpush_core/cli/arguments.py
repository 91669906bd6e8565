"""Argument types that several verbs share."""

import argparse
import re
from collections.abc import Callable


def between[Number: (int, float)](low: Number, high: Number) -> Callable[[str], Number]:
    """An argparse type for a number in [low, high]; whole if the bounds are."""

    def number(text: str) -> Number:
        what = "a whole number" if isinstance(low, int) else "a number"
        refusal = argparse.ArgumentTypeError(f"'{text}' is not {what} from {low} to {high}")
        try:
            value = type(low)(text)
        except ValueError:
            raise refusal from None
        if not low <= value <= high:
            raise refusal
        if re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", text) and 1000 * value <= high:
            raise argparse.ArgumentTypeError(
                f"'{text}' can be read in two ways: write {value:g} or {1000 * value:g}"
            )
        return value

    return number


seed = between(0, 2**31 - 1)


def add_bag_arguments(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "--bags",
        nargs="+",
        required=required,
        metavar="[KIND=]PATH",
        help="bag folders, .mcap, .db3 or .bag files, folders of bags, or a dataset .yaml",
    )
    parser.add_argument("--namespace", help="the robot to read, if a bag holds several")
    parser.add_argument("--camera-topic", help="the camera to read, if a robot has several")
    parser.add_argument("--command-topic", help="the commands to read, if a robot has several")
