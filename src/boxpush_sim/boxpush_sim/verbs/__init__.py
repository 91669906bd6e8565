"""One module per verb: it parses and calls, and imports heavy libraries only in `run`."""

VERBS = {
    "collect": "record scripted demonstrations in the simulator",
}
