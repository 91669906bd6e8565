"""From an experiment's file to the jobs that it needs."""
