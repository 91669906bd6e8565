"""Where the overhead camera is, and so where each pixel lies in the arena."""
