"""A lab's own demonstrations: in one folder, a subfolder or a dataset file for each dataset."""

import hashlib
from pathlib import Path
from typing import Any

from boxpush_core.errors import UserError
from boxpush_core.labels.fates import UNSPECIFIED
from boxpush_eval.study.planning.jobs import Recorded
from boxpush_eval.study.planning.plan import Shortfall
from boxpush_training.data.dataset import load_dataset
from boxpush_training.data.dataset_file import parse_argument


class LabBags:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        if not self.folder.is_dir():
            raise UserError(f"{folder} is no folder: give one with a subfolder for each dataset.")
        self._sources: dict[Path, list[dict[str, Any]]] = {}

    def __call__(self, name: str, kind: str, samples: int) -> Recorded:
        places = [self.folder / f"{name}{suffix}" for suffix in (".yaml", ".yml", "")]
        filled = (p for p in places if p.is_file() or (p.is_dir() and any(p.iterdir())))
        if (path := next(filled, None)) is None:
            return Recorded("", kind, 0, ())
        if path not in self._sources:
            self._sources[path] = load_dataset([str(path)], allow_empty=True).sources
        sources, entries = self._sources[path], parse_argument(str(path)).bags
        counted = kind
        # Only then by their place: a session's own marks may tell Static from Recovery.
        if all(set(source["kinds"]) <= {UNSPECIFIED} for source in sources):
            counted = UNSPECIFIED
            entries = tuple(entry.model_copy(update={"kind": kind}) for entry in entries)
        digest, found = hashlib.sha256(kind.encode()), 0
        for source in sources:  # Bags beyond those that training takes change no model.
            if found < samples and (count := source["kinds"].get(counted, 0)):
                digest.update(source["fingerprint"].encode())
                found += count
        return Recorded(f"bags-{digest.hexdigest()[:12]}", kind, found, entries)

    def order(self, shortfall: Shortfall, out: Path) -> dict[str, Any]:
        """What to record."""
        spec = shortfall.spec
        models = {key: job and str(job.model(out)) for key, job in shortfall.policies.items()}
        return {
            "dataset": shortfall.name,
            "folder": str(self.folder / shortfall.name),
            "kind": spec.kind,
            "view": spec.view,
            "task": spec.task,
            "robots": shortfall.robots,
            "samples": shortfall.samples,
            "recorded": shortfall.recorded,
            "policies": spec.policies,
            "models": models,
        }
