"""The one way to an outside service: its address and key, its pace, retries, and failures that name it."""

import os
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import Any, TypeVar
from xml.etree.ElementTree import ParseError

import httpx
from filelock import FileLock

from tutorgraph.errors import InputError, ServiceError
from tutorgraph.fetching import NETWORK_ERRORS, explain, new_client, proxy_for, read_body, within
from tutorgraph.home import home
from tutorgraph.text.identifiers import digest

T = TypeVar("T")

ATTEMPTS = 3
TIMEOUT = 20.0
LONGEST_WAIT = 30.0
LONGEST_REST = 600.0
MAX_REPLY_BYTES = 10_000_000
WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, ParseError)


class TryLater(ServiceError):
    """Throttling or a passing fault."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(frozen=True)
class Service:
    name: str
    address_variable: str
    default_address: str
    interval: float  # seconds between requests
    key_variable: str = ""
    throttled: tuple[int, ...] = (429,)  # the statuses with which it says so

    @property
    def address(self) -> str:
        return (os.environ.get(self.address_variable, "").strip() or self.default_address).rstrip("/")

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip() if self.key_variable else ""

    @property
    def off(self) -> bool:
        return self.address == "off"

    @property
    def more(self) -> str:
        """How to get a higher rate limit."""
        return f"; a key in {self.key_variable} allows more" if self.key_variable and not self.key else ""

    def check_settings(self) -> None:
        if self.off:
            raise self.failure(f"{self.address_variable} is off")
        if not re.match(r"https?://[^\s/]", self.address):
            raise self.failure(f"set {self.address_variable} to an address that starts with http:// or https://")
        if not re.fullmatch(r"[!-~]*", self.key):
            raise self.failure(f"{self.key_variable} holds characters that no key has")

    def call(self, attempt: Callable[[], T]) -> T:
        """`attempt` makes one request and reads its reply."""
        self.check_settings()
        pace = pace_factor()
        for number in range(1, ATTEMPTS + 1):
            wait = self.book_turn(0, self.interval * pace)
            if wait > LONGEST_WAIT:
                raise self.failure(f"its rate limit allows no request for another {wait:.0f} seconds{self.more}")
            time.sleep(wait)
            try:
                return within(TIMEOUT, attempt)
            except TryLater as error:
                problem = str(error)
                self.book_turn(min(max(error.seconds, number * pace), LONGEST_REST), 0)
                if error.seconds > LONGEST_WAIT:
                    break
            except (ServiceError, *NETWORK_ERRORS) as error:
                raise self.failure(explain(error)) from None
            except WRONG_SHAPE:
                raise self.failure("its reply is not in the documented shape") from None
        raise self.failure(f"{problem}; try again later")

    def book_turn(self, rest: float, interval: float) -> float:
        """Seconds until the next free turn. Turns are kept in a file, since a limit holds for all threads at once."""
        record = home() / "pace" / digest(self.address, bool(self.key))
        record.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(record.with_suffix(".lock")):
            now = time.time()
            booked = float(record.read_text(encoding="utf-8") or 0) if record.exists() else 0
            wait = max(rest, booked - now if booked - now <= LONGEST_REST else 0)  # further off: the clock was reset
            record.write_text(str(now + wait + (interval if wait <= LONGEST_WAIT else 0)), encoding="utf-8")
        return wait

    def request(self, path: str, *, method: str = "GET", **options: Any) -> bytes:
        deadline = time.monotonic() + TIMEOUT
        url = httpx.URL(self.address + path)
        # Redirects are not followed: they would carry the key to another host.
        with new_client(deadline, proxy_for(url)) as client, client.stream(method, url, **options) as response:
            body = read_body(response, MAX_REPLY_BYTES, deadline)
        self.check_status(response.status_code, response.headers, body.decode(errors="replace"))
        return body

    def check_status(self, status: int, headers: Mapping[str, str], body: str) -> None:
        if status == 200:
            return
        said = re.search(r'"(?:error|detail|message)":\s*"([^"]+)"|<summary>([^<]+)', self.without_key(body))
        message = f"HTTP {status}" + (f" ({(said[1] or said[2])[:200]})" if said else "")
        if status in self.throttled:
            raise TryLater(f"too many requests, {message}{self.more}", seconds_to_wait(headers))
        if status in (500, 502, 503, 504):
            raise TryLater(message, seconds_to_wait(headers))
        if status in (401, 403, 422) and self.key_variable:
            message += f"; check {self.key_variable}"
        raise ServiceError(message)

    def failure(self, cause: str) -> ServiceError:
        return ServiceError(f"{self.name} failed: {self.without_key(cause)}")

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if self.key else text


def seconds_to_wait(headers: Mapping[str, str]) -> float:
    if (told := headers.get("retry-after", "")).isdecimal():
        return float(told)
    # Brave lists a window for the second and one for the month; OpenAlex has one, for the day. Only spent ones count.
    limits, left, resets = (
        [float(number) for number in re.findall(r"\d+(?:\.\d+)?", headers.get(f"x-ratelimit-{name}", ""))]
        for name in ("limit", "remaining", "reset")
    )
    windows = zip(limits or repeat(1), left, resets, strict=False)
    return max((reset for limit, count, reset in windows if limit and not count), default=0)  # a limit of 0 is none


def pace_factor() -> float:
    given = os.environ.get("TUTORGRAPH_SEARCH_PACE") or "1"
    if not re.fullmatch(r"\d(\.\d+)?", given):
        raise InputError(f"TUTORGRAPH_SEARCH_PACE is {given!r}; give a number from 0 to 9, where 1 is the usual pace.")
    return float(given)
