"""What a rule set is: a draft is reviewed into a normal form, and a valid one is a game that resolves rounds."""
