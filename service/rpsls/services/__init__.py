"""What can be done with the service, with no HTTP in it."""
