"""Model values in, results out. Nothing here reads a file or the database."""
