"""The tables that tie words to classes."""
