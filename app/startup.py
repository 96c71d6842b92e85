"""Starting any of the service's processes: read the settings, and fail with one clear line."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy.exc import DBAPIError

from app.errors import StartupError
from app.logs import configure_logging
from app.settings import Settings


@contextmanager
def starting(data_dir: Path | None = None) -> Iterator[Settings]:
    if data_dir:  # in the environment, so that child processes have it too
        os.environ["TAGTIDE_DATA_DIR"] = str(data_dir)
    try:
        settings = _read_settings()
        configure_logging(settings.log_level)
        yield settings
    except StartupError as error:
        sys.exit(f"Error: {error}")
    except DBAPIError as error:
        sys.exit(f"Error: The database cannot be used: {str(error.orig).splitlines()[0]}")
    except OSError as error:
        sys.exit(f"Error: {error}")


def _read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        raise StartupError(f"TAGTIDE_{str(fault['loc'][0]).upper()}: {fault['msg']}.") from None
