"""Kernels that sum weights, and search for the best labels or their probabilities."""
