"""`rpsls conform`: anybody's client against the real service, with a scripted opponent and a proxy between."""
