"""More from fewer labels: choosing what to label next, and learning from text that nobody labelled."""
