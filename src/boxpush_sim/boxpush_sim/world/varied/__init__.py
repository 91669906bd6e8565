"""The varied conditions: all that one lab does differently from the next, drawn by seed."""
