"""Learners. A module that lists some in `LEARNERS` offers them to `train`; `learner.py` says what each declares."""
