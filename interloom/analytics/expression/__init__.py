"""Differential expression: from counts or arrays to a contrast."""
