"""Model values to files."""
