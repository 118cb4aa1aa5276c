"""What the store knows and can work out about an ontology."""
