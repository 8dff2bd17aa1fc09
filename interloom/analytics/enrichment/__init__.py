"""Which gene sets a list, a ranking or a contrast points to. Importing this package imports nothing heavy."""
