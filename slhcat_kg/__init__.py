"""Align class hierarchies and keep them aligned. docs/python-api.md lists the entry points."""

__version__ = "0.2.0"
