"""Trained sentence detectors and tokenizers. Each place where text might be cut is a token for the engine to label."""
