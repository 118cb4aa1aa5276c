"""Oxigraph on disk: named graphs, the query runner and the views of class hierarchies."""

from slhcat_kg.store.store import Store

__all__ = ["Store"]
