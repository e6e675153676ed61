"""Models that give each token a label: entities, chunks and parts of speech."""
