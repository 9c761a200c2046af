"""Reading a rule set from the file that its designer keeps it in."""

from msgspec import Struct, json

from rpsls.formats.read.options import Format, Options
from rpsls.rules.document import RuleSetDraft
from rpsls.rules.review import Review, review

__all__ = ["Options", "Reading", "read"]


class Reading(Struct, frozen=True):
    """A file's rules, and a sentence that says how they were taken."""

    format: Format
    read_as: str
    review: Review


def read(data: bytes, options: Options = Options()) -> Reading:  # noqa: B008
    return Reading("json", "A rule set document.", review(json.decode(data, type=RuleSetDraft)))
