"""One module per verb: it parses and calls, and imports heavy libraries only in `run`."""

VERBS = {
    "demo": "collect, train and run a simulated fleet, from nothing",
    "pretrain": "make a model for your arena and robot in the simulator, with no driving",
    "replay": "compare a policy's commands with the operator's",
    "evaluate": "measure a policy on a simulated fleet",
    "study": "run the experiments of the paper, or your own",
    "calibrate": "settle the exposure, and measure each robot's camera and drift",
    "trial": "run, film and score a timed experiment on a live fleet",
    "report": "compare runs, real or simulated, on one page",
    "score": "count delivered boxes in an overhead video or bag",
    "markers": "write the markers for overhead scoring as a PDF",
}
