"""Kombu's filesystem transport, with messages that appear whole or not at all."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):  # type: ignore[misc]
    def _put(self, queue: str, payload: dict[str, Any], **_: Any) -> None:
        # The stock channel writes in place, and a worker that reads half a message dies.
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}.draft")
        try:
            draft.write_text(dumps(payload))
            draft.rename(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel
