"""One module per verb: it parses and calls, and imports heavy libraries only in `run`."""

VERBS = {
    "inspect": "show what training would see in bags",
    "train": "train a policy on bags and export it",
}
