"""The tools that we compare with. Each figure of theirs is measured once and kept on disk."""
