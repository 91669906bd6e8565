"""The scripted operator: its way of driving, and its rules for each kind of goal."""
