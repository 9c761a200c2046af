"""A host's feed, lists of matches and pools."""
