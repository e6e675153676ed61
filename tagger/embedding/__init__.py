"""What unlabelled text says about words: their vectors, and clusters of those."""
