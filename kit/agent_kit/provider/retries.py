"""When to retry a request that failed, and how long to wait first (the backoff)."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from agent_kit.provider.advice import NO_CREDIT

NO_RESPONSE = 0  # in place of an HTTP status, when the connection failed or timed out

# For each failure that may go away by itself: the seconds to wait before each retry.
WAITS: dict[int, list[float]] = {
    NO_RESPONSE: [0.5, 1],
    408: [0.5, 1],  # the server gave up waiting for the request
    409: [0.5, 1],  # a conflict with another request
    429: [1, 2, 4, 8, 16, 30],  # a rate limit, which is often counted per minute
    500: [0.5, 1],  # the server's own error. This entry is for every status from 500 up.
}
_MAX_TOTAL_WAIT = 65  # seconds: a little more than a rate limit's minute


def next_wait(
    status: int, text: str, headers: Mapping[str, str], earlier_waits: list[float]
) -> float | None:
    """The seconds to wait before the next retry, or None if there should be no retry.

    For example, after a 429 and earlier waits of [1, 2], the next wait is 4.
    """
    if status == NO_RESPONSE and _is_timeout(text):
        return None  # the model may still be at work, and a retry would be paid for again
    if headers.get("x-should-retry") == "false":
        return None  # the server says that a retry cannot help
    if re.search(NO_CREDIT, text):
        return None  # some providers say this with a 429, but waiting brings no money

    usual_waits = WAITS.get(min(status, 500), [])
    retries_so_far = len(earlier_waits)
    if retries_so_far >= len(usual_waits):
        return None

    wait = wait_asked_for(headers) or usual_waits[retries_so_far]
    if sum(earlier_waits) + wait > _MAX_TOTAL_WAIT:
        return None
    return wait


def wait_asked_for(headers: Mapping[str, str]) -> float:
    """The seconds that the server's Retry-After header asks for, or 0 if it asks for none."""
    for name, seconds_per_unit in [("retry-after-ms", 0.001), ("retry-after", 1)]:
        value = headers.get(name, "")
        if re.fullmatch(r"\d+(\.\d+)?", value):  # such as 20 or 1.5
            return float(value) * seconds_per_unit
    try:
        date = parsedate_to_datetime(headers.get("retry-after", ""))  # it may be a date instead
    except (ValueError, OverflowError):
        return 0
    return max(round(date.timestamp() - time.time(), 1), 0)


def _is_timeout(error_text: str) -> bool:
    """True for the text of an error such as "ReadTimeout('timed out')"."""
    error_name = error_text.partition("(")[0]
    return "Timeout" in error_name
