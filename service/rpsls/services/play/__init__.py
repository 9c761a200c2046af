"""Getting a seat, playing a match, and proving its result."""
