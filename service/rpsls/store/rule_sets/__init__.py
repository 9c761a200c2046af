"""Rule sets, and the odds that bots play them by."""
