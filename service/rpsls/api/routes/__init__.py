"""Every route, in the order of the OpenAPI document. A module's name is its routes' tag."""

from rpsls.api.routes import (
    balance,
    census,
    chairs,
    classic,
    design,
    exports,
    imports,
    matches,
    page,
    rules,
    seating,
    service,
)
from rpsls.api.routing import Route

_MODULES = (
    rules,
    balance,
    imports,
    exports,
    design,
    census,
    chairs,
    seating,
    matches,
    classic,
    service,
    page,
)

ROUTES = [found for module in _MODULES for found in vars(module).values() if isinstance(found, Route)]
