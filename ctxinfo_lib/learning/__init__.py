"""Curricula and the learners that study them."""
