"""From files to named graphs."""
