"""One file per group of measurements. Every file here is imported, so a new one registers itself."""
