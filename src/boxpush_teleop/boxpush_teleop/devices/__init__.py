"""What a person holds: a pad, or the keys of a terminal."""
