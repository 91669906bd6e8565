"""The link to one robot: its topics, its camera and its base."""
