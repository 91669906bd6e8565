"""From what a person does to the `operator` messages that a robot gets."""
