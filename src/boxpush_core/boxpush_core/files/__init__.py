"""The user's files: settings that are read, and results that are written."""
