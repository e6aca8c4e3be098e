"""From stored results to figures, verdicts and pages. Nothing here mines."""
