"""RDF in its syntaxes, and OBO."""
