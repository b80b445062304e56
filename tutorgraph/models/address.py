"""What a model is called, and where a named one is served."""

import os
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, urlsplit

from tutorgraph.errors import InputError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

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


def model_name(model: "str | BaseChatModel") -> str:
    if isinstance(model, str):
        return model
    names = (getattr(model, field, None) for field in ("model_name", "model", "model_id", "deployment_name"))
    return next((name for name in names if name and isinstance(name, str)), type(model).__name__)


def is_azure(address: SplitResult) -> bool:
    return (address.hostname or "").endswith(".azure.com") or "api-version=" in address.query


def shown(address: SplitResult) -> str:
    """Without the password or query, either of which may be a key."""
    return f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}"
