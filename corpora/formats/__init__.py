"""One module per file format. Each defines `FORMAT`, where the registry finds it."""
