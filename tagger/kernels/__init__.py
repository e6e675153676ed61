"""Compiled loops over arrays. Importing a module of this package imports Numba."""
