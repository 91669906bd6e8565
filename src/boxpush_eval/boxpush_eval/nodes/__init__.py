"""The node that scores a run live."""
