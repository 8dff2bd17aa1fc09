"""Diffusion of many inputs at once over a network. Importing this package imports nothing heavy."""
