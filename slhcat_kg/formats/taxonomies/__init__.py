"""Lists, outlines and tables of names, as classes."""
