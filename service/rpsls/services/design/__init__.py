"""What a designer asks for: analyses, new games, and files in and out."""
