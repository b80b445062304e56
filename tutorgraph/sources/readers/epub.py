"""EPUB through Pandoc, which is given each page without its furniture and without what its styles hide."""

import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree  # type: ignore[import-untyped]

from tutorgraph.sources.decoding import decode
from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import (
    DAMAGED,
    DUBLIN_CORE,
    dublin_core,
    member,
    open_archive,
    remove,
    repacked,
    xml_member,
)
from tutorgraph.sources.readers.pandoc_tree import PandocReader, pandoc_tree
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.sources.readers.tree import parse_html
from tutorgraph.sources.readers.web import article


def read(upload: SourceFile) -> ParsedFile:
    with open_archive(upload.data) as archive:
        rootfile = xml_member(archive, "META-INF/container.xml").find(".//{*}rootfile")
        if rootfile is None:
            raise Unreadable(DAMAGED)
        package = xml_member(archive, name := rootfile.get("full-path", ""))
        items = {beside(name, item.get("href", "")): item for item in package.iter("{*}item")}
        pages = [page for page, item in items.items() if "html" in item.get("media-type", "")]
        locked = {node.get("URI") for node in xml_member(archive, "META-INF/encryption.xml").iter("{*}CipherReference")}
        if locked.intersection(pages):
            raise Unreadable("it is protected by DRM; use a copy without it")
        if missing := sorted(set(pages).difference(archive.namelist())):
            upload.warnings.append(f"its pages {', '.join(missing)} are missing; download it again")
        for entry in package.iter("{*}itemref"):
            entry.attrib.pop("linear", None)  # Pandoc would pass over boxes and appendices that are marked so
        for page, item in items.items():
            if page not in pages:  # or it would stop at a missing picture
                remove(item)
        shown = {page: b"" if "nav" in items[page].get("properties", "") else as_shown(archive, page) for page in pages}
        tree = pandoc_tree(repacked({**shown, name: package}, archive), "epub+tex_math_single_backslash")
        stated = dublin_core(package) | {"date": package.findtext(f".//{DUBLIN_CORE}date")}
        return PandocReader().draft(
            tree, lambda address: keep_picture(member(archive, beside(name, address))), stated, titled=False
        )


def beside(name: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(address)))


def as_shown(archive: ZipFile, name: str) -> bytes:
    page = parse_html(decode(member(archive, name)) or "")
    for link in page.xpath("//link[@rel='stylesheet']"):
        link.tag, link.text = "style", decode(member(archive, beside(name, link.get("href", ""))))
    return bytes(etree.tostring(article(page), encoding="utf-8", method="html"))
