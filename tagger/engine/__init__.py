"""Runs feature templates and weights over text: the Python side of the kernels."""
