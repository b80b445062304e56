"""Pages that a search found are read only as their site's robots.txt allows (RFC 9309)."""

import httpx
from protego import Protego

from tutorgraph.errors import ServiceError
from tutorgraph.fetching import AGENT, StatusError, follow

MAX_BYTES = 2_000_000


class Robots:
    """The rules of each site, read once."""

    def __init__(self) -> None:
        self.rules: dict[httpx.URL, Protego] = {}

    def check(self, url: httpx.URL, deadline: float) -> None:
        address = url.join("/robots.txt")
        if address not in self.rules:
            try:
                text = follow(address, False, MAX_BYTES, deadline).data.decode("utf-8-sig", "replace")
            except StatusError as error:
                if error.status >= 500:  # a missing file allows everything; a failing one, nothing
                    raise ServiceError(f"its robots.txt could not be read ({error})") from None
                text = ""
            self.rules[address] = Protego.parse(text)
        if not self.rules[address].can_fetch(str(url), AGENT):
            raise ServiceError("its robots.txt does not allow it")
