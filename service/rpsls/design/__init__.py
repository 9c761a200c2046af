"""Making new games: from names, from other games, and by listing every balanced one of a size."""
