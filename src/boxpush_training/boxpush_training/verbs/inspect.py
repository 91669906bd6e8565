"""boxpush inspect: shows what training would see in bags."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from boxpush_core.cli import Outcome
from boxpush_core.cli.arguments import add_bag_arguments
from boxpush_core.files.outputs import claimed_file, claimed_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_bag_arguments(parser)
    parser.add_argument(
        "--npz", type=Path, metavar="FILE", help="also write the samples: frames, actions, episode"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where the page goes (default: runs/inspect-N)"
    )


def run(options: argparse.Namespace) -> Outcome:
    from boxpush_training.data.dataset_file import check_bags

    check_bags(options.bags)
    with contextlib.ExitStack() as claims:
        return _inspect(options, claims)


def _inspect(options: argparse.Namespace, claims: contextlib.ExitStack) -> Outcome:
    folder = options.out and claims.enter_context(claimed_folder(options.out, "inspect"))
    npz_path = options.npz and claims.enter_context(claimed_file(options.npz))

    from boxpush_training.data.dataset import load_dataset
    from boxpush_training.pages.inspection import npz, page, summary

    dataset = load_dataset(
        options.bags,
        namespace=options.namespace,
        camera_topic=options.camera_topic,
        command_topic=options.command_topic,
        allow_empty=True,
    )
    # The usual place would be inside the bag, after `cd BAG`.
    if not folder and any(Path.cwd().is_relative_to(part.path.resolve()) for part in dataset.parts):
        folder = Path(tempfile.mkdtemp(prefix="boxpush-inspect-"))
    page_path = (folder or claims.enter_context(claimed_folder(None, "inspect"))) / "inspect.html"

    document = summary.summarise(dataset)
    page.write(page_path, dataset, document)
    lines = [summary.as_text(document), "", f"Filmstrips and plots: {page_path}"]
    if npz_path:
        npz.write(npz_path, dataset)
        lines.append(f"Samples: {npz_path}")
    return Outcome("\n".join(lines), {**document, "page": str(page_path)})
