# How a recording is going. Sent from the robot, so that no frame need reach the operator.

string bag              # The folder being written, on the robot.
float64 frame_rate_hz   # Camera frames a second, over the last two seconds.
float64 free_bytes      # On the bag's disk.

string[] kinds          # The next two have one entry for each kind.
uint32[] samples        # Kept so far, in this bag and in the earlier ones beside it.
uint32[] targets

string[] problems       # What the operator must fix; empty while all is well.
