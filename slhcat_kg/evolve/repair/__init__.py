"""What to do about a mapping at risk: suggestions, safe repairs and verdicts."""
