"""The page for playing and designing, the JavaScript client that it is built on, and the commitment vectors."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Annotated

from litestar import Router, get
from litestar.params import FromPath, HeaderParameter

from rpsls.api.http.errors import NotFound
from rpsls.api.http.responses import Response

CachedTags = Annotated[str, HeaderParameter(name="If-None-Match")]

_WEB = Path(__file__).parents[2] / "web"
_PAGE = {file.relative_to(_WEB).as_posix() for file in _WEB.glob("page/*/*")}
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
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


@get("/")
async def page(cached: CachedTags = "") -> Response[bytes]:
    return _revalidated("index.html", cached)


@get("/page/{part:str}/{name:str}")
async def page_file(part: FromPath[str], name: FromPath[str], cached: CachedTags = "") -> Response[bytes]:
    path = f"page/{part}/{name}"
    if path not in _PAGE:
        raise NotFound("The page has no such file")
    return _revalidated(path, cached)


@get("/rpsls.js")
async def client_module(cached: CachedTags = "") -> Response[bytes]:
    return _revalidated("rpsls.js", cached)


@get("/rpsls.d.ts")
async def client_types(cached: CachedTags = "") -> Response[bytes]:
    return _revalidated("rpsls.d.ts", cached)


@get("/commitments.json")
async def commitment_vectors(cached: CachedTags = "") -> Response[bytes]:
    return _revalidated("commitments.json", cached)


@get("/scorings.json")
async def scoring_vectors(cached: CachedTags = "") -> Response[bytes]:
    return _revalidated("scorings.json", cached)


def _revalidated(path: str, cached: str) -> Response[bytes]:
    tag, body = _file(path)
    headers = {**_HEADERS, "etag": tag}
    # The header may list several tags, and a proxy that compresses puts W/ before them.
    if tag in cached:
        return Response(b"", status_code=304, headers=headers)
    return Response(body, media_type=_MEDIA_TYPES[Path(path).suffix], headers=headers)


@cache
def _file(path: str) -> tuple[str, bytes]:
    body = (_WEB / path).read_bytes()
    return f'"{sha256(body).hexdigest()[:32]}"', body


router = Router("/", route_handlers=[page, page_file, client_module, client_types, commitment_vectors, scoring_vectors])
