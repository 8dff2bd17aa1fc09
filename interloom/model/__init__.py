"""Values that every layer shares. Importing this package imports nothing heavy."""
