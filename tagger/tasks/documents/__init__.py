"""Whole documents: their features as sparse rows, and the model that gives each a category."""
