# Chosen on the tub's first 800 frames. They follow each other much faster than a robot's five a
# second, so five of them are too short a history.
base: mobilenet
network: {history: 12}
loss: {world: 0}
