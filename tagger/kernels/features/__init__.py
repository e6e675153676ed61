"""Kernels that turn tokens into feature keys."""
