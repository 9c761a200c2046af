"""Prometheus metrics. No label comes from a request, so their number is bounded."""

import os
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess

# Set by `rpsls serve` when there are several workers, each of which then keeps its numbers in files there.
SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"

_registry = CollectorRegistry()

REQUESTS = Histogram(
    "rpsls_request_seconds",
    "Time from a request to the start of its reply, with any time that it was held.",
    ["operation", "status"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 35),
    registry=_registry,
)
FINISHED = Counter("rpsls_matches_finished", "Results saved.", ["reason"], registry=_registry)
RESTARTS = Counter("rpsls_task_restarts", "Restarts of background tasks.", ["task"], registry=_registry)
EVENTS = Counter("rpsls_events", "Events added to hosts' feeds.", registry=_registry)
WEBHOOKS = Counter("rpsls_webhooks", "Tries at delivering an event.", ["outcome"], registry=_registry)
JOBS = Counter("rpsls_jobs", "Jobs taken from a schedule.", ["schedule", "outcome"], registry=_registry)
JOB_DELAY = Histogram(
    "rpsls_job_delay_seconds",
    "Time from when a job fell due to its start.",
    ["schedule"],
    buckets=(0.01, 0.1, 0.5, 2, 15, 60),
    registry=_registry,
)
WATCHERS = Gauge("rpsls_watchers", "Open streams and held requests.", multiprocess_mode="livesum", registry=_registry)
ANALYSES = Gauge("rpsls_analyses", "Heavy work, running or queued.", multiprocess_mode="livesum", registry=_registry)
OPEN_MATCHES = Gauge(
    "rpsls_open_hosted_matches", "Hosted matches under way.", multiprocess_mode="livemostrecent", registry=_registry
)
WAITING_PLAYERS = Gauge(
    "rpsls_waiting_players", "Players who wait in hosts' pools.", multiprocess_mode="livemostrecent", registry=_registry
)
REDIS_UP = Gauge(
    "rpsls_redis_up", "Whether the last heartbeat was saved.", multiprocess_mode="livemostrecent", registry=_registry
)


def exposition() -> bytes:
    if SHARED_FOLDER not in os.environ:
        return generate_latest(_registry)
    # The gauges of a worker that was killed would otherwise count for ever.
    for gauges in Path(os.environ[SHARED_FOLDER]).glob("gauge_live*.db"):
        try:
            os.kill(int(gauges.stem.rpartition("_")[2]), 0)
        except ProcessLookupError:
            gauges.unlink(missing_ok=True)
    return generate_latest(multiprocess.MultiProcessCollector(None))  # type: ignore[no-untyped-call]
