"""Matches, quick-match pools, and the key that signs receipts."""
