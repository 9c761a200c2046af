"""A commit-reveal match as values. `state` is the protocol, and `view` is all that anyone sees of it."""
