"""Oxigraph on disk: named graphs, the query runner and the views of class hierarchies."""

from slhcat_kg.store.remote.endpoint import Endpoint
from slhcat_kg.store.remote.query import query_endpoint
from slhcat_kg.store.store import Store

__all__ = ["Endpoint", "Store", "query_endpoint"]
