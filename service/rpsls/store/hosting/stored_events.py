"""The shape of an event in Redis. It refers to its match or tournament, so it holds no player or metadata."""

from msgspec import Struct, json

from rpsls.store.formats import Packed, Packer, RecordReader
from rpsls.store.matches.stored import Progress
from rpsls.tournament.events import Event

FORMAT = 2


class DetachedReceipt(Packed):
    """A receipt without the claims that its match gives again."""

    header: bytes
    signature: bytes
    rounds_sha256: bytes
    claims_digest: bytes
    """Tells whether the match still gives the claims that were signed."""


class AboutMatch(Packed, tag=0):
    event_type: str
    match_id: str
    created: int
    """Tells the match from a later one with the same id."""
    time: int
    progress: Progress | None = None
    """How the match stood, unless it had finished, and so still stands that way."""
    receipt: DetachedReceipt | None = None


class AboutTournament(Packed, tag=1):
    event_type: str
    tournament_id: str
    incarnation: str


class Copied(Packed, tag=2):
    """An event of format 1, which release 1.1.0 stored whole."""

    event: Event


StoredEvent = AboutMatch | AboutTournament | Copied


class _FirstFormat(Struct):
    format: int
    event: Event


_first_format = RecordReader(_FirstFormat, 1, "event")


def in_first_format(event: Event) -> str:
    """A copied event that has been edited stays JSON, in which a script can look for text."""
    return json.encode(_FirstFormat(1, event)).decode()


def upgrade_event(record: bytes) -> Copied:
    return Copied(_first_format.read(record).event)


events: Packer[StoredEvent] = Packer(StoredEvent, FORMAT, "event", upgrade_event)
