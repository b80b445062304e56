"""EPUB: the pages of the spine, in order."""

import posixpath
from functools import partial
from urllib.parse import unquote
from zipfile import ZipFile

from tutorgraph.sources.decoding import decode
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import DAMAGED, DUBLIN_CORE, dublin_core, member, open_archive, xml_member
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.sources.readers.tree import Tree, parse_html
from tutorgraph.sources.readers.web import article


def read(upload: SourceFile) -> ParsedFile:
    with open_archive(upload.data) as archive:
        rootfile = xml_member(archive, "META-INF/container.xml").find(".//{*}rootfile")
        if rootfile is None:
            raise Unreadable(DAMAGED)
        name = rootfile.get("full-path", "")
        package = xml_member(archive, name)
        items = [item for item in package.iter("{*}item") if "nav" not in item.get("properties", "").split()]
        pages = {
            item.get("id"): beside(name, item.get("href", "")) for item in items if "html" in item.get("media-type", "")
        }
        spine = [pages[key] for entry in package.iter("{*}itemref") if (key := entry.get("idref")) in pages]
        locked = {node.get("URI") for node in xml_member(archive, "META-INF/encryption.xml").iter("{*}CipherReference")}
        if locked.intersection(spine):
            raise Unreadable("it is protected by DRM; use a copy without it")
        parts = [part for page in spine for part in page_parts(archive, page)]
        missing = sorted(set(spine).difference(archive.namelist()))
    draft = described(parts, dublin_core(package) | {"date": package.findtext(f".//{DUBLIN_CORE}date")})
    draft.note = f"its pages {', '.join(missing)} are missing; download it again" if missing else ""
    return draft


def beside(name: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(address)))


def page_parts(archive: ZipFile, name: str) -> list[Part]:
    page = parse_html(decode(member(archive, name)) or "")
    return Tree(article(page), partial(picture, archive, name), find_formulas=True).parts()


def picture(archive: ZipFile, page: str, address: str) -> str | None:
    return keep_picture(member(archive, beside(page, address)))
