"""Mappings and verdicts: SSSOM, the Alignment format, OWL and UMLS."""
