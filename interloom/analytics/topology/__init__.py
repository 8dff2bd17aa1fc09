"""The shape of a network, and the importance of its genes and edges. Importing this package imports nothing heavy."""
