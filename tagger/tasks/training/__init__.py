"""What the trainers of all tasks share: options, the loop over iterations, and feature selection."""
