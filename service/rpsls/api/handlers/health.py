"""Probes and metrics, for whoever operates the server."""

from litestar import Router, get
from litestar.di import NamedDependency
from msgspec import Struct

from rpsls.api.http.responses import Response
from rpsls.metrics import exposition
from rpsls.services.hosting.gauges import Gauges
from rpsls.services.runtime import health as probes
from rpsls.store.errors import StoreFull, StoreUnavailable


class Health(Struct, frozen=True):
    status: str = "ok"


@get("/healthz", problems=[probes.Unhealthy], sample=Health)
async def healthz(health: NamedDependency[probes.Health]) -> Health:
    """Check that the process and its background tasks are running."""
    health.alive()
    return Health()


@get("/readyz", problems=[StoreUnavailable, StoreFull], sample=Health)
async def readyz(health: NamedDependency[probes.Health]) -> Health:
    """Check that Redis takes writes, on every primary and with as many replicas as are required."""
    await health.ready()
    return Health()


@get("/metrics", media_types=["text/plain"])
async def metrics(gauges: NamedDependency[Gauges]) -> Response[bytes]:
    """Read this server's Prometheus metrics, summed over its workers."""
    await gauges.refresh()
    return Response(exposition(), media_type="text/plain; version=0.0.4")


router = Router("/", tags=["service"], route_handlers=[healthz, readyz, metrics])
