"""`/`, `/docs` and `/static`. Nothing here holds data, so none of it needs a key."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

_HERE = Path(__file__).parent

# Without this a browser may mix the modules of two releases. Unchanged files cost only a 304.
_REVALIDATE = {"Cache-Control": "no-cache"}
_OWN_ORIGIN_ONLY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# Trusted Types make the browser refuse any text as HTML. Swagger UI renders Markdown, so it cannot.
_DASHBOARD_POLICY = f"{_OWN_ORIGIN_ONLY}; img-src 'self'; require-trusted-types-for 'script'"
_REFERENCE_POLICY = f"{_OWN_ORIGIN_ONLY}; img-src 'self' data:"


class _Assets(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(_REVALIDATE)
        return response


def mount_dashboard(application: FastAPI) -> None:
    _add_page(application, "/", "dashboard.html", _DASHBOARD_POLICY)
    _add_page(application, "/docs", "reference.html", _REFERENCE_POLICY)
    application.mount("/static/examples", _Assets(directory=_HERE.parent / "examples"))
    application.mount("/static", _Assets(directory=_HERE / "static"))


def _add_page(application: FastAPI, path: str, name: str, policy: str) -> None:
    headers = _REVALIDATE | {"Content-Security-Policy": policy}
    application.add_route(
        path,
        lambda _request: FileResponse(_HERE / "pages" / name, headers=headers),
        include_in_schema=False,
    )
