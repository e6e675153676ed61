"""Our speed, memory and accuracy beside those of the peers. Run `python -m tools.benchmark --help`."""
