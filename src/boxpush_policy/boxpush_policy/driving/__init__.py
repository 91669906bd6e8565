"""Who may drive, and when the policy must not."""
