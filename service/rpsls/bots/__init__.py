"""The opponents that the service can seat."""
