# The score as the overhead camera sees it. Bags store this type: never change it.

string problem          # For a person to read: why nothing is being scored. Empty when all is well.
float64 seconds         # Since the count began.
uint32 delivered
uint32 boxes            # In the arena.
float64 boxes_per_minute
RobotScore[] robots     # Every robot seen since the count began, by marker.
