"""Seeing why: a sentence's labels explained, a model laid open, and a page about its errors."""
