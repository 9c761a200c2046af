"""Running tournaments."""
