# What a person commands, and the marks that say which of it is a demonstration.
# Messages get lost, so each one repeats the whole state. Bags store this type: never change it.

uint64 session      # Random for each run of the sender. Episodes and times count within it.
float64 time_s      # The sender's steady clock, which need not agree with any other.

bool driving        # The dead-man is held. False releases a take-over.
float64 linear      # m/s, forwards
float64 angular     # rad/s, to the left

uint32 episode      # The open episode, counted from 1; 0 while none is open.
string kind         # single, static, dynamic or recovery; empty if not said.
string view         # direct or onboard; empty if not said.
Verdict[] verdicts  # The recent ones, oldest first.
