"""Predicting which mappings and changes need attention."""
