"""Pictures that a document holds or links to, kept in the assets folder."""

import base64
import binascii
import hashlib
import io
import re
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

from tutorgraph.home import assets_folder
from tutorgraph.sources.includes import linked_file
from tutorgraph.sources.limits import MAX_PICTURE_BYTES
from tutorgraph.sources.parts import SourceFile

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
SMALLEST_SIDE = 48  # pixels; anything less is an icon or a bullet
ACTIVE_SVG = re.compile(
    rb"<(?:\w+:)?(?:script|foreignObject|set|animate)|<!ENTITY|\son\w+\s*=|@import|url\(\s*['\"]?+(?!#)"
    rb"|href\s*=\s*['\"](?!#|data:image/(?:png|jpeg))|xml-stylesheet",
    re.IGNORECASE,
)


def keep_picture(data: bytes, smallest_side: int = SMALLEST_SIDE) -> str | None:
    """The asset's name, or None for what a page cannot safely show."""
    suffix = picture_suffix(data, smallest_side) if len(data) <= MAX_PICTURE_BYTES else None
    return store_asset(f"{hashlib.sha256(data).hexdigest()[:24]}.{suffix}", data) if suffix else None


def store_asset(name: str, data: bytes) -> str:
    path = assets_folder() / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{uuid4().hex}.tmp")
        unfinished.write_bytes(data)
        unfinished.replace(path)
    return path.name


def picture_suffix(data: bytes, smallest_side: int = SMALLEST_SIDE) -> str | None:
    if data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<"):
        return "svg" if b"<svg" in data[:2000] and not ACTIVE_SVG.search(data) else None
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"]) as picture:
            kind = str(picture.format).lower()
            return {"jpeg": "jpg", "mpo": "jpg"}.get(kind, kind) if min(picture.size) >= smallest_side else None
    except (OSError, Image.DecompressionBombError):
        return None


def linked_picture(address: str, upload: SourceFile, smallest_side: int = SMALLEST_SIDE) -> str | None:
    """Nothing is downloaded, and only a file that the document may use is opened."""
    if address.startswith("data:"):
        try:
            return keep_picture(base64.b64decode(unquote(address.partition(",")[2])), smallest_side)
        except (binascii.Error, ValueError):
            return None
    relative = unquote(address).replace("\\", "/")
    if re.search(r"^/|:", relative) or Path(relative).suffix.lower() not in SUFFIXES:
        return None
    if not (path := linked_file(relative, upload)):
        return None
    try:
        data = path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_PICTURE_BYTES else b""
    except OSError:
        return None
    return keep_picture(data, smallest_side) if data else None
