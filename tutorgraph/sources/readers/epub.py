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
    xml_member,
)
from tutorgraph.sources.readers.pandoc_tree import PandocReader, pandoc_tree
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.sources.readers.tree import UNSEEN, parse_html
from tutorgraph.sources.readers.web import article


def read(upload: SourceFile) -> ParsedFile:
    with open_archive(upload.data) as archive:
        rootfile = xml_member(archive, "META-INF/container.xml").find(".//{*}rootfile")
        if rootfile is None:
            raise Unreadable(DAMAGED)
        package = xml_member(archive, name := rootfile.get("full-path", ""))
        items = [item for item in package.iter("{*}item") if "nav" not in item.get("properties", "").split()]
        pages = {
            item.get("id"): beside(name, item.get("href", "")) for item in items if "html" in item.get("media-type", "")
        }
        spine = [pages[key] for entry in package.iter("{*}itemref") if (key := entry.get("idref")) in pages]
        locked = {node.get("URI") for node in xml_member(archive, "META-INF/encryption.xml").iter("{*}CipherReference")}
        if locked.intersection(spine):
            raise Unreadable("it is protected by DRM; use a copy without it")
        if missing := sorted(set(spine).difference(archive.namelist())):
            upload.warnings.append(f"its pages {', '.join(missing)} are missing; download it again")
        # As an EPUB, Pandoc would refuse a book for one missing picture, and pass over pages that are not "linear".
        text = "".join(as_shown(archive, page, upload) for page in spine)
        tree = pandoc_tree(text.encode(), "html+tex_math_single_backslash")
        stated = dublin_core(package) | {"date": package.findtext(f".//{DUBLIN_CORE}date")}
        return PandocReader(upload).draft(
            tree, lambda address: keep_picture(member(archive, address)), stated, titled=False
        )


def beside(name: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(address)))


def as_shown(archive: ZipFile, name: str, upload: SourceFile) -> str:
    page = parse_html(decode(member(archive, name)) or "")
    for link in page.xpath("//link[@rel='stylesheet']"):
        link.tag, link.text = "style", decode(member(archive, beside(name, link.get("href", ""))))
    for picture in page.iter("img"):
        picture.set("src", beside(name, picture.get("src", "")))
    shown = article(page, upload)
    etree.strip_elements(shown, *UNSEEN, with_tail=False)
    etree.strip_tags(shown, "body")
    shown.tag = "div"
    return str(etree.tostring(shown, encoding="unicode", method="html", with_tail=False))
