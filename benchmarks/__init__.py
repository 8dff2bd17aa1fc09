"""Interloom beside its peers, in one run: ``python -m benchmarks``."""
