"""Texts with character spans, and their way to and from tokens."""
