"""What one process holds open."""

from app.broker.waker import Waker
from app.jobs.archive import Archive
from app.settings import Settings
from app.store.database import Database


class Services:
    """Connections must not cross a fork: each process makes its own."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.archive = Archive(self.database)
        self.waker = Waker(settings)
