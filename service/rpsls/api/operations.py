"""What a handler takes and gives. Requests are checked against it, and the OpenAPI document is written from it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from litestar.handlers import BaseRouteHandler, HTTPRouteHandler
from litestar.params import ParameterKwarg
from litestar.routes import ASGIRoute, BaseRoute, HTTPRoute
from litestar.types import Empty
from msgspec import Struct
from msgspec.structs import fields

from rpsls.api.http.bodies import SMALL, SlowBody, UnsupportedEncoding
from rpsls.api.http.decoding import Parameter
from rpsls.api.security import TOKEN
from rpsls.match.refusals import WrongToken
from rpsls.problems import Busy, Malformed, Problem, TooLarge


class RouteOptions(Struct, frozen=True, kw_only=True):
    """What a signature cannot say. Each is a keyword of the route decorator, which Litestar keeps in `opt`."""

    problems: Sequence[type[Problem]] = ()
    """What the service may raise. Those that come of decoding are added."""
    query: Any = None
    """A struct whose fields are query parameters, for `Request.query_as`."""
    example: object = None
    """A body that the route accepts."""
    sample: Callable[[], object] | None = None
    """Makes an example of the reply."""
    statuses: Sequence[int] = ()
    """Every status of success, if there are several."""
    media_types: Sequence[str] = ()
    """Of a reply that is bytes."""
    events: Any = None
    """The type of a stream's events."""
    links: Mapping[str, Mapping[str, object]] = {}
    """OpenAPI links from the reply, by the name of the handler that they lead to."""


class Operation:
    def __init__(self, registered: BaseRouteHandler) -> None:
        # An ASGI handler names, as `serves`, the ordinary handler that it stands in for.
        handler: HTTPRouteHandler = registered.opt.get("serves", registered)
        self.handler, self.name = handler, handler.handler_name
        self.tags = [tag for layer in registered.ownership_layers for tag in getattr(layer, "tags", None) or ()]
        """Those of its router. The document leaves out an operation that has none."""
        self.options = RouteOptions(**handler.opt)
        [self.method], [path] = handler.http_methods, handler.paths
        self.path = re.sub(r":\w+}", "}", path)
        self.needs_token = handler.security == TOKEN
        size = handler.request_max_body_size
        self.max_body = size if isinstance(size, int) else SMALL

        signature = handler.parsed_fn_signature.parameters
        self.body: Any = signature["data"].annotation if "data" in signature else bytes if "body" in signature else None
        self.parameters = [
            Parameter(source.param_type.value, source.name or name, field.raw, field.default)
            for name, field in signature.items()
            if isinstance(source := field.kwarg_definition, ParameterKwarg) and not field.is_di_field
        ]
        for each in fields(self.options.query) if self.options.query else ():
            self.parameters.append(Parameter("query", each.name, each.type, Empty if each.required else each.default))
        names = tuple(parameter.name for parameter in self.parameters if parameter.place == "query")
        # Outside /v1, browsers and loose clients add parameters of their own.
        self.query_names = names if path.startswith("/v1/") else None

    @property
    def problems(self) -> set[type[Problem]]:
        problems = {*self.options.problems}
        if self.query_names is not None:
            problems.add(Malformed)
        if self.body:
            problems |= {Malformed, TooLarge, SlowBody, UnsupportedEncoding}
        if self.max_body > SMALL:
            problems.add(Busy)
        if self.needs_token:
            problems.add(WrongToken)
        return problems


operation_of = cache(Operation)


def operations(routes: Iterable[BaseRoute]) -> Iterator[Operation]:
    for route in routes:
        if isinstance(route, ASGIRoute):
            yield operation_of(route.route_handler)
        elif isinstance(route, HTTPRoute):
            found = (operation_of(each) for each in route.route_handlers if "OPTIONS" not in each.http_methods)
            yield from sorted(found, key=lambda operation: operation.method)
