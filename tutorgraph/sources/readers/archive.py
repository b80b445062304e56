"""The ZIP files that Office documents and e-books are."""

import io
from collections.abc import Mapping
from zipfile import BadZipFile, ZipFile

from lxml import etree  # type: ignore[import-untyped]

from tutorgraph.sources.limits import MAX_UNPACKED_BYTES
from tutorgraph.sources.parts import Unreadable

LOCKED = "it is password-protected; save a copy without the password"
DAMAGED = "it is damaged, or not what its extension says; download or save it again"
DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


def open_archive(data: bytes) -> ZipFile:
    try:
        archive = ZipFile(io.BytesIO(data))
    except BadZipFile:
        raise Unreadable(LOCKED if "EncryptedPackage".encode("utf-16-le") in data else DAMAGED) from None
    # ZipFile never unpacks more than an entry declares.
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB; split it")
    return archive


def member(archive: ZipFile, name: str) -> bytes:
    try:
        return archive.read(name)
    except KeyError:
        return b""


def xml_member(archive: ZipFile, name: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    root = etree.fromstring(member(archive, name) or b"<none/>", parser)
    return etree.Element("none") if root is None else root


def repacked(members: Mapping[str, bytes | etree._Element], archive: ZipFile | None = None) -> bytes:
    """Return an archive of these members, and of the others in `archive`."""
    kept = {name: archive.read(name) for name in archive.namelist() if name not in members} if archive else {}
    with ZipFile(packed := io.BytesIO(), "w") as copy:
        for name, content in {**kept, **members}.items():
            copy.writestr(name, content if isinstance(content, bytes) else etree.tostring(content, encoding="utf-8"))
    return packed.getvalue()


def dublin_core(root: etree._Element) -> dict[str, object]:
    def texts(name: str) -> list[str]:
        return [node.text for node in root.iter(DUBLIN_CORE + name) if node.text]

    return {
        "title": next(iter(texts("title")), ""),
        "author": "; ".join(texts("creator")),
        "doi": " ".join(texts("identifier")),
    }
