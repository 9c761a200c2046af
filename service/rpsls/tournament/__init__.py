"""Tournaments: who meets whom, and how they stand."""
