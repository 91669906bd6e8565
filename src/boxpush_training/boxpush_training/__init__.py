"""From bags to an int8 policy."""
