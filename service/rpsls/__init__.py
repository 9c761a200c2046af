"""Rock Paper Scissors Lizard Spock, and any game like it."""
