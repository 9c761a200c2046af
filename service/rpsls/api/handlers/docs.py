"""The OpenAPI document, and Swagger UI to show it."""

import asyncio
from collections.abc import Awaitable
from functools import cache
from importlib.resources import files

from litestar import Litestar, Router, get
from litestar.params import FromPath

from rpsls.api.http.errors import NotFound
from rpsls.api.http.request import Request
from rpsls.api.http.responses import Response
from rpsls.api.openapi.document import document

# Its addresses are relative, so that it works behind a proxy that adds a prefix.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>rpsls API</title>
<link rel="icon" href="{root}docs/assets/favicon-32x32.png">
<link rel="stylesheet" href="{root}docs/assets/swagger-ui.css">
<nav class="swagger-ui"><p class="wrapper"><a href="{root}">Play or design a game</a></p></nav>
<div id="api"></div>
<script src="{root}docs/assets/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({{url: "{root}openapi.json", dom_id: "#api", deepLinking: true, validatorUrl: null}})</script>
"""
_ASSETS = {"favicon-32x32.png": "image/png", "swagger-ui.css": "text/css", "swagger-ui-bundle.js": "text/javascript"}


@get("/openapi.json")
async def openapi(request: Request) -> Response[bytes]:
    return Response(await _document(request.app), media_type="application/json")


@get("/docs")
async def docs(request: Request) -> Response[bytes]:
    root = "../" if request.scope["raw_path"].endswith(b"/") else "./"
    return Response(_PAGE.format(root=root).encode(), media_type="text/html")


@get("/docs/assets/{name:str}")
async def docs_asset(name: FromPath[str]) -> Response[bytes]:
    if name not in _ASSETS:
        raise NotFound("The documentation page has no such file")
    return Response(_asset(name), media_type=_ASSETS[name], headers={"cache-control": "max-age=86400"})


@cache
def _asset(name: str) -> bytes:
    return files("swagger_ui").joinpath("static", name).read_bytes()


@cache
def _document(app: Litestar) -> Awaitable[bytes]:
    """Written once, and in a thread, since that takes too long for the event loop."""
    return asyncio.create_task(asyncio.to_thread(document, app.routes))


router = Router("/", route_handlers=[openapi, docs, docs_asset])
