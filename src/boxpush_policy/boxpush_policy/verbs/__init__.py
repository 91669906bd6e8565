"""One module per verb: it parses and calls, and imports heavy libraries only in `run`."""

VERBS = {
    "check": "say whether this robot is ready",
}
