"""Performing the core's effects with httpx, either blocking or under asyncio."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import aclosing, closing, contextmanager
from functools import cache, partial
from inspect import isawaitable
from typing import Any, Generic, TypeVar
from urllib.request import getproxies, proxy_bypass

import httpx

from rpsls.client.core.effects import Call, Effect, Emit, Response, Send, Sleep, Steps, Stream
from rpsls.client.errors import ClientError

T = TypeVar("T")
Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)

# Reading the trusted certificates is most of the cost of a new client, so it is done once.
_tls = cache(httpx.create_ssl_context)


class _Pool(Generic[Http]):
    """An httpx client for each request in flight, since each waiting seat holds a connection.

    One client could hold them all, but its cost for each request grows with the square of their number.
    """

    def __init__(self, kind: type[Http], url: str) -> None:
        self._new: Callable[[], Http] = partial(kind, verify=_tls(), proxy=proxy_for(_address(url)), trust_env=False)
        try:
            self.clients: list[Http] = [self._new()]
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            # The proxy's address may hold a password, so it is not shown.
            cause = "needs httpx[socks]" if isinstance(error, ImportError) else "is not a proxy's address"
            raise ClientError("malformed", f"HTTP_PROXY, HTTPS_PROXY or ALL_PROXY {cause}", "proxy") from None
        self._idle: list[Http] = list(self.clients)

    @contextmanager
    def borrow(self) -> Iterator[Http]:
        """A failure of the network while it is borrowed becomes a `ConnectionError`."""
        try:
            http = self._idle.pop()
        except IndexError:
            self.clients.append(http := self._new())
        try:
            yield http
        except httpx.RequestError as error:
            raise ConnectionError(str(error) or type(error).__name__) from error
        finally:
            self._idle.append(http)


class BlockingTransport:
    def __init__(self, url: str) -> None:
        self._pool = _Pool(httpx.Client, url)

    def close(self) -> None:
        for http in self._pool.clients:
            http.close()

    def run(self, steps: Steps[T]) -> T:
        with closing(self.iterate(_as_stream(steps))) as results:
            return next(results)

    def iterate(self, stream: Stream[T]) -> Generator[T, None, None]:
        with closing(_Driver(stream)) as driver:
            for effect in driver:
                if isinstance(effect, Emit):
                    yield effect.item
                else:
                    with driver.passing_errors():
                        driver.reply(self._perform(effect))

    def _perform(self, effect: Effect) -> Response | None:
        match effect:
            case Send():
                with self._pool.borrow() as http:
                    return _response(http.send(_request(http, effect)))
            case Sleep(seconds):
                time.sleep(seconds)
            case Call(function, arguments):
                function(*arguments)
        return None


class AsyncTransport:
    def __init__(self, url: str) -> None:
        self._pool = _Pool(httpx.AsyncClient, url)

    async def close(self) -> None:
        for http in self._pool.clients:
            await http.aclose()

    async def run(self, steps: Steps[T]) -> T:
        async with aclosing(self.iterate(_as_stream(steps))) as results:
            return await anext(results)

    async def iterate(self, stream: Stream[T]) -> AsyncGenerator[T, None]:
        with closing(_Driver(stream)) as driver:
            for effect in driver:
                if isinstance(effect, Emit):
                    yield effect.item
                else:
                    with driver.passing_errors():
                        driver.reply(await self._perform(effect))

    async def _perform(self, effect: Effect) -> Response | None:
        match effect:
            case Send():
                with self._pool.borrow() as http:
                    return _response(await http.send(_request(http, effect)))
            case Sleep(seconds):
                await asyncio.sleep(seconds)
            case Call(function, arguments):
                if isawaitable(result := function(*arguments)):
                    await result
        return None


class _Driver(Iterator[Effect | Emit[T]]):
    """A stream's effects, each of which may be given a reply or an error before the next is asked for."""

    def __init__(self, stream: Stream[T]) -> None:
        self._stream = stream
        self.reply(None)

    def __next__(self) -> Effect | Emit[T]:
        resume, value = self._next
        self.reply(None)
        return resume(value)

    def reply(self, response: Response | None) -> None:
        self._next: tuple[Callable[[Any], Effect | Emit[T]], object] = self._stream.send, response

    @contextmanager
    def passing_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._next = self._stream.throw, error

    def close(self) -> None:
        self._stream.close()


def _as_stream(steps: Steps[T]) -> Stream[T]:
    yield Emit((yield from steps))


def _address(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ClientError("malformed", f'"{text}" is not an http(s) address', "server")
    return url


def proxy_for(url: httpx.URL) -> str | None:
    """httpx would parse every proxy variable, and fail on one that is not for this server, such as an IPv6 range."""
    if proxy_bypass(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _request(http: httpx.Client | httpx.AsyncClient, send: Send) -> httpx.Request:
    return http.build_request(
        send.method, send.url, params=send.query, headers=send.headers, content=send.content, timeout=send.timeout
    )


def _response(reply: httpx.Response) -> Response:
    return Response(reply.status_code, reply.headers.get("Retry-After", ""), reply.content)
