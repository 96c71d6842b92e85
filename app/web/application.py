"""The HTTP application, put together."""

from importlib import import_module

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from app import VERSION
from app.dashboard.routes import mount_dashboard
from app.jobs import routes as job_routes
from app.jobs.watcher import Watcher
from app.kinds import KIND_NAMES
from app.services import Services
from app.web import health
from app.web.access import Access
from app.web.openapi import complete_openapi
from app.web.responses import handle_errors
from app.web.tracing import Tracing


def create_application(services: Services) -> FastAPI:
    application = FastAPI(
        title="tagtide",
        summary="Forecasts of a community's activity, and models of how its members behave.",
        version=VERSION,
        docs_url=None,  # FastAPI's own page needs the internet
        redoc_url=None,
        generate_unique_id_function=lambda route: f"{route.tags[0]}_{route.name}",
    )
    application.state.services = services
    application.state.watcher = Watcher(services.database)

    application.include_router(job_routes.router)
    for name in KIND_NAMES:
        application.include_router(import_module(f"app.{name}.routes").router)
    application.include_router(health.router)
    mount_dashboard(application)
    handle_errors(application)
    complete_openapi(application)

    # The last one added sees a request first.
    application.add_middleware(Access, settings=services.settings)
    application.add_middleware(Tracing)
    if origins := services.settings.cors_origins:
        application.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["Authorization", "Idempotency-Key", "X-Request-Id"],
            expose_headers=["Location", "Retry-After", "X-Request-Id"],
        )
    return application
