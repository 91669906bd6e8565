# A decision about something already recorded. Bags store this type: never change it.

uint8 SAVE=0
uint8 DISCARD=1
uint8 ERASE=2

uint8 action
uint32 episode  # The episode that is saved or discarded.
float64 from_s  # The span that is erased, on the clock of Operator.time_s.
float64 to_s
