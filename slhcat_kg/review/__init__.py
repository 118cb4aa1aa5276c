"""What curators see: the review page with its SPARQL endpoint, and reports."""

from slhcat_kg.review.report import write_report
from slhcat_kg.review.server import create_server, serve

__all__ = ["create_server", "serve", "write_report"]
