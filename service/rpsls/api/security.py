"""The credentials that a route may ask for. A handler names one as its `security`."""

from litestar.openapi.spec import SecurityRequirement

TOKEN: list[SecurityRequirement] = [{"token": []}]
OPTIONAL_TOKEN: list[SecurityRequirement] = [{}, {"token": []}]
API_KEY: list[SecurityRequirement] = [{}, {"api_key": []}]
HOST_KEY: list[SecurityRequirement] = [{"host_key": []}, {"host_key": [], "api_key": []}]

SCHEMES = {
    "token": {"type": "http", "scheme": "bearer", "description": "A seat's token, from creating or joining a match."},
    "api_key": {"type": "apiKey", "in": "header", "name": "X-API-Key", "description": "Only if the operator set any."},
    "host_key": {
        "type": "apiKey",
        "in": "header",
        "name": "X-Host-Key",
        "description": "A secret that the host makes up: 22 to 128 random characters of A-Z, a-z, 0-9, _ and -.",
    },
}
