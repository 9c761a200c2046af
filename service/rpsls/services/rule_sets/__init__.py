"""Storing rule sets, and deciding rounds by them."""
