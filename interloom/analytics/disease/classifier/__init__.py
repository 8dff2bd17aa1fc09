"""Positive-unlabelled learning over topological, functional and sequence features."""
