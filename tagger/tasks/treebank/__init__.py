"""A whole pipeline from one treebank: its data, its multiword tokens, its training and its scores."""
