"""Who may do what. Every path needs a key unless it is listed here as holding no data."""

import hmac
import ipaddress
import re

from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from app.errors import Forbidden, Problem, Unauthorized
from app.settings import Settings
from app.web.responses import problem_response

_PUBLIC = re.compile(r"/|/healthz|/readyz|/docs|/openapi\.json|/static/.+")
_READING_POST = re.compile(r"/v1/forecasts/\w+/predict")
_HOST = re.compile(r"(?:\[(?P<ipv6>[^]]+)]|(?P<name>[^:]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Access:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._check = self._check_key if settings.needs_key else self._check_local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        problem = self._check(scope, Headers(scope=scope)) if scope["type"] == "http" else None
        await (problem_response(problem) if problem else self._app)(scope, receive, send)

    def _check_key(self, scope: Scope, headers: Headers) -> Problem | None:
        method, path = scope["method"], scope["path"]
        if _PUBLIC.fullmatch(path):
            return None
        scheme, _, key = headers.get("authorization", "").partition(" ")
        offered = key.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        if _is_among(offered, self._settings.api_key):
            return None
        if not _is_among(offered, self._settings.read_key):
            return Unauthorized("Send a valid key in the header `Authorization: Bearer KEY`.")
        if method in ("GET", "HEAD") or (method == "POST" and _READING_POST.fullmatch(path)):
            return None
        return Forbidden("This key may only read. Use a key from TAGTIDE_API_KEY.")

    def _check_local(self, _scope: Scope, headers: Headers) -> Problem | None:
        """Without a key, keep out web pages: any of them can make a browser call loopback."""
        host = headers.get("host", "")
        parts = _HOST.fullmatch(host)
        if not (parts and is_loopback(parts["ipv6"] or parts["name"])):
            return Forbidden("Without TAGTIDE_API_KEY, only the host localhost is served.")
        origin = headers.get("origin")
        if origin not in (None, f"http://{host}", *self._settings.cors_origins):
            return Forbidden("Pages from this origin are refused. List it in TAGTIDE_CORS_ORIGINS.")
        return None


def _is_among(offered: bytes, keys: list[SecretStr]) -> bool:
    return any(hmac.compare_digest(offered, key.get_secret_value().encode()) for key in keys)
