"""One package for each kind of model, with its trainer and its file."""
