# What GateState tells a person, for a program. Sent on each change, and kept for late listeners.

uint8 POLICY_DRIVES=0
uint8 OPERATOR_DRIVES=1
uint8 EMERGENCY_STOP=2
uint8 STOPPED=3
uint8 LEASE_LAPSED=4
uint8 TIME_UP=5
uint8 STUCK=6
uint8 POLICY_SILENT=7
uint8 TELEOP_SILENT=8

uint8 cause
float64 max_linear   # m/s; the gate clamps every command to these two
float64 max_angular  # rad/s
string rmw           # The robot's RMW_IMPLEMENTATION. Services reach it only from the same one.
string holder        # Who started it through gate/lease, for as long as that start lasts.
