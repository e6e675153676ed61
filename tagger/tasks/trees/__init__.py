"""Constituency trees: reading, scoring, and the parser that builds them."""
