"""Uses of models: tuning, pruning, analysis, and learning from unlabelled text."""
