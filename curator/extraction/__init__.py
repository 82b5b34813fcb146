"""Candidate pairs, their predictions, and the jobs that make them."""
