"""The words, numbers and sentences in which people write rules."""
