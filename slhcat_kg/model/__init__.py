"""Value types and other ground that every layer stands on."""
