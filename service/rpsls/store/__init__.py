"""Everything that touches Redis. Each operation is one Lua script, and so is atomic."""
