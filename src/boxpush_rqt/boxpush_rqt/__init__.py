"""Windows for driving and watching robots."""
