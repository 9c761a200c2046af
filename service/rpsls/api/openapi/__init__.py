"""The OpenAPI document, written from the handlers. `python -m rpsls.api.openapi` prints it."""
