"""The second half of the paper: language models that learn from what the rules decided."""
