"""The page for playing and designing, and the JavaScript client that it is built on."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Annotated

from msgspec.structs import replace

from rpsls.api.endpoints import NotFound
from rpsls.api.inputs import In
from rpsls.api.replies import Content
from rpsls.api.routing import route

Held = Annotated[str, In("header", "If-None-Match")]

_WEB = Path(__file__).parents[2] / "web"
_PAGE = {file.relative_to(_WEB).as_posix() for file in _WEB.glob("page/*/*")}
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".ts": "application/typescript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' blob:",  # a draft's picture is the reply to a POST
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # so no string can become markup, even by a mistake in the page
    "trusted-types 'none'",
)
_HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": "; ".join(_POLICY),
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


@route("GET", "/", hidden=True)
async def page(held: Held = "") -> Content:
    return _revalidated("index.html", held)


@route("GET", "/page/{part}/{name}", hidden=True)
async def page_file(part: str, name: str, held: Held = "") -> Content:
    path = f"page/{part}/{name}"
    if path not in _PAGE:
        raise NotFound("The page has no such file")
    return _revalidated(path, held)


@route("GET", "/rpsls.js", hidden=True)
async def client_module(held: Held = "") -> Content:
    return _revalidated("rpsls.js", held)


@route("GET", "/rpsls.d.ts", hidden=True)
async def client_types(held: Held = "") -> Content:
    return _revalidated("rpsls.d.ts", held)


def _revalidated(path: str, held: str) -> Content:
    tag, whole = _file(path)
    # `held` may list several tags, and a proxy that compresses puts W/ before them.
    return replace(whole, body=b"", status=304) if tag in held else whole


@cache
def _file(path: str) -> tuple[str, Content]:
    body = (_WEB / path).read_bytes()
    tag = f'"{sha256(body).hexdigest()[:32]}"'
    return tag, Content(body, _MEDIA_TYPES[Path(path).suffix], headers={**_HEADERS, "etag": tag})
