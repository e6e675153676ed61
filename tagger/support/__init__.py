"""Plumbing with no knowledge of tagging: errors, files, threads and the terminal."""
