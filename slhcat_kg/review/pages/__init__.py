"""One module for each part of the review page."""
