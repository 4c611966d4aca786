"""Wordkin beside its peers. Run with `python -m benchmarks CORPUS`."""
