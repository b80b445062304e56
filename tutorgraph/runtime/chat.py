"""What a chat message asks for, and which sources it names or carries."""

import base64
import hashlib
import mimetypes
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage

from tutorgraph.errors import InputError
from tutorgraph.home import home
from tutorgraph.runtime.environment import Environment, is_url, operator_root
from tutorgraph.sources.formats import SUFFIXES

GOES_ON = re.compile(r"\b(continue|go on|carry on|proceed|resume|retry|try again|yes|ok)\b|继续|重试", re.IGNORECASE)
CANCELS = re.compile(r"\W*(cancel|取消)\W*", re.IGNORECASE)
SMALL_TALK = re.compile(
    r"(?:\W*(?:\b(?:thanks?|you|a lot|so much|very much|thx|cheers|great|perfect|nice|hello|hi|bye)\b|谢谢|你好))+\W*",
    re.IGNORECASE,
)
# Once a thread has its result, only these start another run, by the option that the message stands in for.
ASKS_FOR_MORE = {
    "about": re.compile(
        r"\b(make|write|create|compile|build|generate)\b.{0,40}book\b|[写做编成].{0,20}(书|教材)", re.I
    ),
    "question": re.compile(
        r"[?？]|(^|[.!,] )(now |please )?(why|how|what|which|when|where|who|compare|explain|research|find|describe"
        r"|summari[sz]e|tell me)\b|为什么|如何|什么|比较|解释",
        re.IGNORECASE,
    ),
}
WORD = re.compile(r'(?:\b((?i:from|use|using))\s+)?("[^"]+"|`[^`]+`|[^\s，。；：]+)')


def last_message(messages: Sequence[BaseMessage]) -> HumanMessage:
    return next((message for message in reversed(messages) if isinstance(message, HumanMessage)), HumanMessage(""))


def paths_named_in(message: str, environment: Environment) -> tuple[list[str], str]:
    """Return the sources that a message names, whether or not they exist, and the rest of its text.

    Anyone may have typed the message, so it reaches no further than a server's client could.
    """
    confined, paths = replace(environment, root=environment.root or operator_root()), []
    for lead, word in WORD.findall(message):
        path = word.rstrip(".,;:?!").strip("\"`'()").rstrip(".,;:?!")
        if is_url(path):
            found = path if environment.root else None  # only a confined run refuses private addresses
        else:
            found = str(confined.path(path)) if is_path(path, bool(lead), confined) else None
        if found:
            paths.append(found)
            mention = rf",?\s*(?:\b(?i:from|in|use|using|of)\s+)?(?<!\w){re.escape(word.rstrip('?'))}"
            message = re.sub(mention, "", message, count=1)
    return paths, " ".join(message.split())


def is_path(word: str, is_introduced: bool, confined: Environment) -> bool:
    """TCP/IP, km/h and Node.js are words, unless there are such files."""
    if len(word) > 250 or not re.search(r"\w/|\w\.[A-Za-z]", word):
        return is_introduced and bool(re.fullmatch(r"\w[\w -]{0,200}", word)) and confined.path(word).is_dir()
    reader, (first, slash, _) = SUFFIXES.get(Path(word).suffix.lower(), "code:"), word.partition("/")
    if confined.path(word).exists() or not reader.startswith("code:") or word.endswith("/"):
        return True
    return bool(slash) and (first in ("", "~") or confined.path(first).is_dir() or (is_introduced and first.islower()))


def attachments(message: BaseMessage) -> list[dict[str, Any]]:
    blocks = [] if isinstance(message.content, str) else message.content
    return [block for block in blocks if isinstance(block, dict) and block.get("type") != "text"]


def store_attachment(block: dict[str, Any], environment: Environment) -> str:
    """Save an attached file where the run may read it again, and return its path."""
    fields = dict(block)
    for inner in ("file", "source", "metadata", "extras"):  # each provider and chat page nests them its own way
        fields |= block[inner] if isinstance(block.get(inner), dict) else {}

    def first(*keys: str) -> str:
        return next((str(fields[key]) for key in keys if fields.get(key)), "")

    if is_url(first("url")) and environment.root:
        return first("url")
    header, _, encoded = first("base64", "data", "file_data", "url").rpartition(";base64,")
    kind = first("mime_type", "mimeType", "media_type") or header.removeprefix("data:")
    name = PureWindowsPath(first("filename", "name", "title")).name.lstrip(".") or "attachment"
    if Path(name).suffix.lower() not in SUFFIXES:
        name += mimetypes.guess_extension(kind) or (".md" if kind == "text/markdown" else "")
    text = first("text", "data") if first("text") or fields["type"] == "text" else ""
    try:
        data = text.encode() or base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        data = b""
    if not data or Path(name).suffix.lower() not in SUFFIXES:
        raise InputError(f"The attached {name} cannot be read. Attach a document itself, in base64, or name its path.")
    folder = (environment.root or home()) / "attachments" / hashlib.sha256(data).hexdigest()[:16]
    path = environment.path(str(folder / name))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return str(path)
