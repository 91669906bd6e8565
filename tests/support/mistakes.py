"""Wrong arguments that only the verb itself can find, for a folder that `prepare` has filled."""

WRONG_VALUES = (
    "check --robot missing",
    "collect --kind dynamic --samples 10 --model missing",
    "collect --kind static --samples 10 --out taken",
    "collect --kind static --samples 10 --task missing",
    "demo --out taken",
    "drive --task missing",
    "evaluate --conditions missing",
    "evaluate --model missing",
    "evaluate --out taken",
    "evaluate --task missing",
    "inspect --bags missing",
    "replay --bags missing",
    "replay --bags taken --model missing",
    "report missing",
    "score --bags missing",
    "score --counts taken --out taken",
    "score --video missing",
    "study missing --out new",
    "train --bags missing",
    "train --bags taken --from missing",
    "train --bags taken --out taken",
    "train --bags taken --recipe missing",
    "train --resume missing",
)


def prepare(folder):
    (folder / "taken").mkdir()
    (folder / "taken/bag.mcap").touch()
