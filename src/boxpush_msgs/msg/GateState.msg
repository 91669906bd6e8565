# Who drives a robot, and why. Bags store this type: never change it.

uint8 NOBODY=0
uint8 POLICY=1
uint8 OPERATOR=2

uint8 driver
string reason           # For a person to read.
bool started            # The policy may drive. An operator always may.
bool emergency_stopped
float64 linear          # m/s, as sent to the base
float64 angular         # rad/s
