"""Health, metrics, and the API's description of itself."""

from functools import cache
from importlib.resources import files

from msgspec import Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from rpsls.api.endpoints import NotFound
from rpsls.api.openapi import document
from rpsls.api.replies import JSON, Content
from rpsls.api.routing import route
from rpsls.metrics import exposition
from rpsls.store.database import StoreFull
from rpsls.store.line import StoreUnavailable
from rpsls.store.pulse import Pulse

# Its addresses are relative, so that it works behind a proxy that adds a prefix.
_DOCS = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>rpsls API</title>
<link rel="icon" href="docs/assets/favicon-32x32.png">
<link rel="stylesheet" href="docs/assets/swagger-ui.css">
<div id="api"></div>
<script src="docs/assets/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({url: "openapi.json", dom_id: "#api", deepLinking: true, validatorUrl: null})</script>
"""
_SWAGGER_UI = {
    "favicon-32x32.png": "image/png",
    "swagger-ui.css": "text/css; charset=utf-8",
    "swagger-ui-bundle.js": "text/javascript; charset=utf-8",
}


class Health(Struct, frozen=True):
    status: str = "ok"


@route("GET", "/healthz", sample=Health)
async def healthz() -> Health:
    """Check that the process is running."""
    return Health()


@route("GET", "/readyz", raises=[StoreUnavailable, StoreFull], sample=Health)
async def readyz(pulse: Pulse) -> Health:
    """Check that Redis takes writes, on every primary and with as many replicas as are required."""
    await pulse.beat()
    return Health()


@route("GET", "/metrics", media_types=["text/plain"])
async def metrics() -> Content:
    """Read this server's Prometheus metrics, summed over its workers."""
    return Content(exposition(), CONTENT_TYPE_PLAIN_0_0_4)


@route("GET", "/openapi.json", hidden=True)
async def openapi() -> Content:
    return Content(_document(), JSON)


@route("GET", "/docs", hidden=True)
async def docs() -> Content:
    return Content(_DOCS, "text/html; charset=utf-8")


@route("GET", "/docs/assets/{name}", hidden=True)
async def docs_asset(name: str) -> Content:
    if name not in _SWAGGER_UI:
        raise NotFound("The documentation page has no such file")
    return Content(_asset(name), _SWAGGER_UI[name], headers={"cache-control": "max-age=86400"})


@cache
def _asset(name: str) -> bytes:
    return files("swagger_ui").joinpath("static", name).read_bytes()


@cache
def _document() -> bytes:
    from rpsls.api.routes import ROUTES  # which lists this module's routes too

    return document(ROUTES)
