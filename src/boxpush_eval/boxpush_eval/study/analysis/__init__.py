"""From the finished runs to means, verdicts and figures."""
