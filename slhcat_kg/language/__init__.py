"""spaCy, WordNet and sentence encoders: finding, loading and batching them."""
