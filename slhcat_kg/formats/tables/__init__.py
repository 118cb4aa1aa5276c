"""Tables with a header row: the reader, and each kind of table."""
