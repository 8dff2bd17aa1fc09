"""Tests and curve fits for measurements over time."""
