"""Benchmarks and developer scripts. Not installed."""
