"""Learners. Each is a module whose `learn(problem, settings)` yields an `Iteration` after every pass over the data."""
