"""Checks that turn a request away before its body is read."""

from typing import Any, cast

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler

from rpsls.api.http.request import Request


async def require_api_key(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    request = cast(Request, connection)
    request.services.access.require_key(request.caller)


async def require_host_key(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    cast(Request, connection).keyring()
