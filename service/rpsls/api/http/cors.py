"""Which pages may call the API.

Litestar's middleware for this copies every header of every request, only to find that most have no Origin. That is a
seventh of the time of a small request.
"""

from collections.abc import Mapping

from litestar.config.cors import CORSConfig

Headers = dict[bytes, bytes]


class Cors:
    def __init__(self, origins: list[str]) -> None:
        self._config = CORSConfig(origins, expose_headers=["Retry-After", "X-Request-ID"], max_age=7200)

    def headers(self, origin: bytes, request: Headers, *, preflight: bool) -> Headers:
        """Those to add to the reply. With none, the browser keeps the reply from the page."""
        if not self._config.is_origin_allowed(origin.decode("latin-1")):
            return {}
        headers = _encoded(self._config.preflight_headers if preflight else self._config.simple_headers)
        headers.setdefault(b"access-control-allow-origin", origin)
        if preflight and (asked := request.get(b"access-control-request-headers")):
            headers[b"access-control-allow-headers"] = b", ".join(name.strip() for name in asked.split(b","))
        return headers


def _encoded(headers: Mapping[str, str]) -> Headers:
    return {name.lower().encode(): value.encode() for name, value in headers.items()}
