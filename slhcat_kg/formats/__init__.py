"""One module per file format, to and from RDF or mappings."""
