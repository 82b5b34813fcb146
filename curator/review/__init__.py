"""Decisions, the queue and everything else that people do with scored candidates."""
