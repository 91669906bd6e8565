"""One module per verb: it parses and calls, and imports heavy libraries only in `run`."""

VERBS = {
    "drive": "drive and record a simulated robot yourself",
    "monitor": "watch, start and stop a fleet in a window",
    "watch": "show a robot's onboard stream and its recording",
}
