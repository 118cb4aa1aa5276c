"""Align large, messy class hierarchies to DBpedia. docs/python-api.md lists the entry points."""

__version__ = "0.1.0"
