"""The Retry-After header, which is a number of seconds or a date."""

from email.utils import mktime_tz, parsedate_tz
from time import time


def seconds_until(retry_after: str) -> float:
    """0 if it is neither."""
    if retry_after.isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return max(0, mktime_tz(date) - time()) if date else 0
