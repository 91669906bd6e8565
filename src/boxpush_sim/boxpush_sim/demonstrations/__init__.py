"""Scripted demonstrations: who drives, how an episode is recorded, and the bag."""
