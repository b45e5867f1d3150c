"""What all the parts of a worker share."""

from poseblend.service.hosting.assets import AssetShelf
from poseblend.service.settings import Settings
from poseblend.service.store.answers import AnswerStore
from poseblend.service.store.database import Database
from poseblend.service.store.recordings import RecordingStore
from poseblend.service.store.worlds import WorldStore
from poseblend.service.workers.status import Status


class Services:
    def __init__(self, settings: Settings, status: Status) -> None:
        self.settings, self.status = settings, status
        self.database = Database(settings, status.still_working)  # Waiting for a lock is no hang.
        self.database.cap_size()
        self.store = WorldStore(self.database)
        self.answers = AnswerStore(self.database)
        self.recordings = RecordingStore(self.database)
        self.assets = AssetShelf(self.database)
