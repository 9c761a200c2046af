"""Everything that touches Redis. Each operation is one of the scripts in `lua/`, and so is atomic."""
