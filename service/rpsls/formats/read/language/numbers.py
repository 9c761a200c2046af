"""Numbers as people write them."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import lru_cache

from rpsls.formats.read.language.vocabulary import outcome_of
from rpsls.formats.read.options import Unreadable
from rpsls.rules.names import fold

DIGITS = r"(?:[0-9]{1,9}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:e[-+]?[0-9]{1,2})?"
SCORELINE = re.compile(rf"({DIGITS}) ?[-–:] ?({DIGITS})")
# `12-8`, `12W-8L-1D`, `12-8-0 (60%)` or `60% (12/20)`.
RECORD = re.compile(
    rf"(?i)(?!\d{{4}}-\d\d-\d\d)(?:(?P<rate>{DIGITS}) ?%[\s,(]+)?"
    rf"(?P<wins>{DIGITS})w? ?(?P<mark>[-–:/]) ?(?P<losses>{DIGITS})l?(?: ?[-–:/] ?(?P<draws>{DIGITS})[dt]?)?\)?"
    rf"(?:[\s,(]+(?P<rate_after>{DIGITS}) ?%\)?)?"
)
# `60% (200)`, `0.6 (n=1,200)` or `60% of 200 games`.
COUNTED_RATE = re.compile(rf"(?i)({DIGITS} ?%?)(?:\s*[(\[]|,?\s+(?:of )?)(?:n ?= ?)?(\d[\d,]{{0,11}})(?: \w+)?[)\]]?")

_NUMBER = re.compile(rf"[x×]? ?([-+]? ?{DIGITS})(?:[/⁄]([1-9]))? ?[x×%]?")
_BOOKKEEPING = re.compile(rf"\(({DIGITS})\)|({DIGITS})-")
_TRUTH = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}


def most(answers: Iterable[bool]) -> bool:
    return sum(1 if answer else -1 for answer in answers) > 0


def decimal_of(digits: str) -> Decimal:
    return Decimal(digits.replace(",", ".").replace(" ", ""))


@lru_cache(maxsize=4096)
def number_of(text: str) -> Decimal | None:
    """`6`, `-1`, `(1)`, `5,5`, `55%`, `2x`, `½`, `yes`, or a scoreline such as `6-4`, as its margin."""
    text = re.sub("[−–]", "-", fold(text))
    if match := _NUMBER.fullmatch(text):
        return decimal_of(match[1]) / int(match[2] or 1)
    if match := _BOOKKEEPING.fullmatch(text):
        return -decimal_of(match[1] or match[2])
    if match := SCORELINE.fullmatch(text):
        return decimal_of(match[1]) - decimal_of(match[2])
    return Decimal(_TRUTH[text]) if text in _TRUTH else None


def total_of(scoreline: str) -> Decimal | None:
    return decimal_of(match[1]) + decimal_of(match[2]) if (match := SCORELINE.fullmatch(scoreline)) else None


@lru_cache(maxsize=4096)
def is_count(text: str) -> bool:
    return bool(RECORD.fullmatch(text) or COUNTED_RATE.fullmatch(text)) and outcome_of(text) is None


def is_result(text: str) -> bool:
    return outcome_of(text) is not None or number_of(text) is not None or is_count(text)


def refuse_thousands(texts: Collection[str]) -> None:
    """`1,000` is one among numbers that all have three decimals. Elsewhere it may be a thousand."""
    doubtful = max((text for text in texts if re.fullmatch("[-+−]?1[.,]000", text)), default=None)
    if doubtful and not all(re.search(r"[.,][0-9]{3}$", text) for text in texts if text not in ("", "0")):
        raise Unreadable(f'"{doubtful}" could be one or a thousand: write it as 1 or 1000')
