"""Every router, in the order of the OpenAPI document."""

from rpsls.api.handlers import (
    balance,
    census,
    chairs,
    classic,
    design,
    docs,
    exports,
    health,
    hosts,
    imports,
    lobby,
    matches,
    page,
    receipts,
    rounds,
    rule_sets,
)

ROUTERS = [
    rounds.router,
    rule_sets.router,
    balance.router,
    imports.router,
    exports.router,
    design.router,
    census.router,
    chairs.router,
    lobby.router,
    matches.router,
    receipts.router,
    hosts.router,
    classic.router,
    health.router,
    docs.router,
    page.router,
]
