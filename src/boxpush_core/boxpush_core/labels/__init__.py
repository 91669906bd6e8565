"""From what a person commanded to labels: which frames are samples, and why the rest are not."""
