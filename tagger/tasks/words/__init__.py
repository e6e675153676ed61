"""Morphological features and lemmas: labels of a word whose part of speech is given."""
