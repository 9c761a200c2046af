"""Files in, and files and pictures out."""
