"""A timed experiment on a live fleet: check, start, film, stop and score."""
