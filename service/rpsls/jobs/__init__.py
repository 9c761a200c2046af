"""What happens with nobody asking. Every server process runs these, and they share the work through Redis."""
