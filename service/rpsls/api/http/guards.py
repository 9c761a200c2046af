"""Checks that turn a request away before its body is read."""

from typing import Any, cast

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler

from rpsls.api.http.request import Request
from rpsls.services.hosting.policy import host_key


async def require_api_key(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    request = cast(Request, connection)
    request.services.access.require_key(request.caller)


async def require_host_key(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    host_key(cast(Request, connection).header(b"x-host-key"))
