"""Listening for HTTP."""

import socket

import uvicorn

from app.errors import StartupError
from app.jobs.watcher import Watcher
from app.services import Services
from app.settings import Settings
from app.web.access import is_loopback
from app.web.application import create_application


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    if not (settings.needs_key or is_loopback(host)):
        raise StartupError(
            f"Listening on {host} would let anyone in. Set TAGTIDE_API_KEY, for instance to the "
            "output of `openssl rand -hex 32`, or listen on 127.0.0.1."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise StartupError(f"Cannot listen: {error.strerror}. Choose another --port.") from None


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, watcher: Watcher) -> None:
        super().__init__(config)
        self._watcher = watcher

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._watcher.close()  # clients in `?wait=` get their 202 rather than a cut connection
        await super().shutdown(sockets)


def serve_http(services: Services, listener: socket.socket) -> None:
    """Answer requests until SIGINT or SIGTERM."""
    application = create_application(services)
    config = uvicorn.Config(
        application,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,  # longer than a proxy's or a client's idle time
        timeout_graceful_shutdown=round(services.settings.shutdown_seconds),
    )
    _Server(config, application.state.watcher).run([listener])
