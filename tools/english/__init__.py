"""Builds the bundled English pipeline."""
