"""Knowledge of words from outside the labelled data: vectors, clusters and gazetteers."""
