"""The Celery settings that the API and the workers share."""

from typing import Any

from celery import Celery

from app.errors import StartupError
from app.settings import Settings

WAKE_TASK = "tagtide.wake"
QUEUE = "tagtide"

_SOCKET_SECONDS = 1  # a frozen Redis must not hold up a request
_POLLING_SECONDS = 0.005


def make_celery(settings: Settings) -> Celery:
    celery = Celery("tagtide", set_as_current=False)
    celery.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,  # a sweeper publishes later
        broker_connection_timeout=_SOCKET_SECONDS,
        **(_redis(settings) if settings.broker_url else _folder(settings)),
    )
    return celery


def _redis(settings: Settings) -> dict[str, Any]:
    url = settings.broker_url.get_secret_value() if settings.broker_url else ""
    if not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise StartupError(
            "TAGTIDE_BROKER_URL must look like redis://:password@host:6379/0. "
            "Unset it to keep the queue in the data directory."
        )
    return {
        "broker_url": url,
        "broker_transport_options": {
            "socket_timeout": _SOCKET_SECONDS,
            "socket_connect_timeout": _SOCKET_SECONDS,
            # A lost wake-up is sent again anyway. With acks kept in Redis, each one that timed
            # out would take a fitting process out of service for good.
            "ack_emulation": False,
            "max_retries": 0,
        },
    }


def _folder(settings: Settings) -> dict[str, Any]:
    queue = str(settings.private_dir("queue"))
    return {
        "broker_url": "filesystem://localhost",  # without a host, kombu warns at every connection
        "broker_transport": "app.broker.filesystem:Transport",
        "broker_transport_options": {
            "data_folder_in": queue,
            "data_folder_out": queue,
            "control_folder": queue,
            "polling_interval": _POLLING_SECONDS,
        },
    }
