"""Where a named model is served."""

import os
from urllib.parse import SplitResult, urlsplit

from tutorgraph.errors import InputError

OPENAI = "https://api.openai.com/v1"
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def parse_address(base_url: str | None) -> SplitResult:
    try:
        parts = urlsplit((base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI).strip())
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:  # not quoted, as it may hold a key
        raise InputError("The model's address is not a URL. Give --base-url one such as http://localhost:11434/v1.")
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions"), fragment="")


def shown(address: SplitResult) -> str:
    """Without the password or query, either of which may be a key."""
    return f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}"
