"""Kernels of the parser."""
