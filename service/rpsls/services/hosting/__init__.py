"""Running matches for a host's players: matches, pools and events."""
