"""One module per verb: it parses and calls, and imports heavy libraries only in `run`."""

VERBS = {
    "fleet": "start, stop or emergency-stop robots",
}
