"""One model at one address, and what the thread has learned about it."""

import math
import os
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from tutorgraph.checkpoints.journal import Journal, Usage
from tutorgraph.errors import InputError
from tutorgraph.models.address import LOOPBACK
from tutorgraph.models.caching import style_for
from tutorgraph.models.dialect import Dialect
from tutorgraph.models.prices import Price, charges_for_cache_writes, price_of
from tutorgraph.models.window import Window
from tutorgraph.state.record import Json
from tutorgraph.text.identifiers import digest

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from tutorgraph.models.client import ModelClient

SILENCE_S = 600


@dataclass
class Server:
    client: "ModelClient"
    price: Price | None
    dialect: Dialect
    window: Window
    silence_s: float  # how long it may send no token to anyone
    saved: Json | None  # what the journal holds of it

    def __str__(self) -> str:
        return f"{self.client.name} at {self.client.address}" if self.client.address else self.client.name

    def learn(self, **changes: Any) -> None:
        self.dialect = replace(self.dialect, **changes)

    def mark_cached_openings(self) -> None:
        self.learn(cache=self.dialect.cache or style_for(self.client.name))

    def priced(self, usage: Usage, cache_writes: int = 0) -> Usage:
        return replace(usage, cost=self.price(usage, cache_writes)) if self.price else usage

    def news(self) -> tuple[str, Json] | None:
        """A journal entry, if anything was learned since the last."""
        known = {"dialect": asdict(self.dialect), "window": asdict(self.window)}
        if known == self.saved:
            return None
        self.saved = known
        return journal_key(self.client), known


def open_server(model: "str | BaseChatModel", base_url: str | None, journal: Journal, money_cap: bool) -> Server:
    """Open a model for a thread. Does blocking I/O: it imports, and reads certificates and the journal."""
    from tutorgraph.models.client import ModelClient
    from tutorgraph.models.named_model import named_client

    client = named_client(model, base_url) if isinstance(model, str) else ModelClient(model)
    saved = journal.recall(journal_key(client))
    dialect, window = (Dialect(**saved["dialect"]), Window(**saved["window"])) if saved else (Dialect(), Window())
    if size := setting("TUTORGRAPH_CONTEXT", "the model's context in tokens", 2048):
        window = Window(size=int(size), densest=window.densest)
    silence = setting("TUTORGRAPH_TIMEOUT", "the seconds that a model server may stay silent", 0.1)
    # The price list takes a fifth of a second to load, and a model on this machine is seldom on it.
    local = urlsplit(client.address or "").hostname in LOOPBACK
    price = price_of(client.name, client.address, listed=money_cap or not local)
    server = Server(client, price, dialect, window, silence or SILENCE_S, saved)
    if price and charges_for_cache_writes(price):
        server.mark_cached_openings()
    return server


def journal_key(client: "ModelClient") -> str:
    return f"server-{digest(client.name, client.address)}"


def setting(name: str, meaning: str, least: float) -> float | None:
    if not (text := os.environ.get(name)):
        return None
    if not text.replace(".", "", 1).isdecimal() or not least <= float(text) < math.inf:
        raise InputError(f"{name} is {text!r}. Set it to {meaning}, as a number of at least {least}.")
    return float(text)
