# One robot as the overhead camera sees it. Bags store this type: never change it.

uint8 marker            # The number that ends its namespace.
bool visible            # Seen within the last second.
bool lost               # In a hole.
float64 x               # m from the arena's centre, to the right
float64 y               # m, upwards in the picture
float64 travel_m
float64 stuck_s
