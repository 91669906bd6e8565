"""The parts of `boxpush fleet` that face a person."""
