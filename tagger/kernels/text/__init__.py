"""Kernels that cut, read and write text."""
