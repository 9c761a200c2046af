"""`rpsls serve`."""

import os
import signal
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec.inspect import Metadata, StructType, type_info

from rpsls.problems import Malformed
from rpsls.settings import Settings, split, variable

# Waits and streams end as soon as the signal comes. This is for clients that are slow to read or write.
DRAIN_SECONDS = 5
# Longer than a proxy's usual minute, so that the proxy is the one to close an idle connection.
KEEP_ALIVE_SECONDS = 75


def _options() -> list[click.Parameter]:
    settings = type_info(Settings)
    assert isinstance(settings, StructType)
    options: list[click.Parameter] = []
    for field in settings.fields:
        assert isinstance(field.type, Metadata)
        about = (field.type.extra_json_schema or {})["description"]
        choices = getattr(field.type.type, "values", None)
        metavar = "|".join(choices) if choices else "TEXT" if isinstance(field.default, str) else "N"
        default = f" Default: {field.default}." if field.default not in ("", None) else ""
        options.append(click.Option([f"--{field.name.replace('_', '-')}"], metavar=metavar, help=about + default))
    return options


@click.command(params=_options())
def serve(**flags: str | None) -> None:
    """Run the API. Each flag is also a variable: --redis-url is RPSLS_REDIS_URL."""
    if sys.platform == "win32":
        raise click.ClickException(
            "The server does not run on Windows. Run it under WSL, or in Docker with deploy/compose.yaml."
            " Every other command works here."
        )

    import uvicorn
    from platformdirs import user_data_path

    from rpsls.services.play.receipts import read_key_file
    from rpsls.store.redis.embedded import CannotStart, embedded_redis
    from rpsls.store.redis.topology import topology

    # Workers are new processes, and read their settings from the environment.
    os.environ.update({variable(name): value for name, value in flags.items() if value is not None})
    # uvicorn raises the signal again once it has drained, which would skip the clean-up below.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        try:
            settings = Settings.read(os.environ)
            read_key_file(settings)
            if settings.redis_url:
                topology(settings)
            elif settings.redis_mode != "standalone" or settings.min_replicas:
                raise Malformed("The private Redis is a single server. Give the address of yours", "redis_url")
            else:
                folder = Path(settings.data_dir).expanduser() if settings.data_dir else user_data_path("rpsls")
                os.environ[variable("redis_url")] = stack.enter_context(embedded_redis(folder, settings.memory_mb))
                os.environ[variable("min_replicas")] = "0"
            listener = None if settings.port else stack.enter_context(_listen_on_a_free_port(settings.host))
        except Malformed as problem:
            raise click.BadParameter(problem.detail, param_hint=f"--{problem.field}".replace("_", "-")) from None
        except (CannotStart, OSError) as error:
            raise click.ClickException(str(error)) from None
        if settings.workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(TemporaryDirectory(prefix="rpsls-metrics-"))
        _allow_many_connections()

        from rpsls.api.http.access_log import LOGGING

        uvicorn.run(
            "rpsls.api.app:create_app",
            factory=True,
            host=settings.host,
            port=settings.port,
            fd=listener.fileno() if listener else None,
            workers=settings.workers,
            http="rpsls.api.http.connection:Connection",
            ws="none",
            lifespan="on",
            log_config=LOGGING,
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.trusted_proxies),
            forwarded_allow_ips=split(settings.trusted_proxies),
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=DRAIN_SECONDS,
        )


def _listen_on_a_free_port(host: str) -> socket.socket:
    """Prints the address. Whoever connects to it before the server has started waits for it."""
    is_ipv6 = ":" in host
    listener = socket.create_server((host, 0), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    # uvicorn takes a socket that it is handed for a unix one, and so would not set this.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    click.echo(f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}")
    return listener


def _allow_many_connections() -> None:
    """Each stream and held request is an open file, and the usual soft limit is 1,024 or less."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (max(soft, 1 << 16) if hard == resource.RLIM_INFINITY else hard, hard)
        )
