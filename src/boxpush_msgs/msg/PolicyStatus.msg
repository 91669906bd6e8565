# What a policy node is doing. Bags store this type: never change it.

bool driving              # It answered a frame within its time limit.
string reason             # Why not, for a person to read; empty while driving.
string model              # The file's path.
string model_sha256
float32 latency_s         # From the last frame's arrival to its command.
float32[] expert_weights  # They sum to 1.
uint64 frames_answered    # Since the node started.
uint64 histories          # How often it began with a fresh history.
