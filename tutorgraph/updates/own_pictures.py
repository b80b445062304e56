"""The pictures in a user's own text, kept as assets."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote

from tutorgraph.errors import InputError
from tutorgraph.sources.discovery import confined, is_url
from tutorgraph.sources.includes import REFUSALS
from tutorgraph.sources.parts import SourceFile
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.selection import Selection, with_paths
from tutorgraph.state.options import Run
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.markup import paragraphs
from tutorgraph.text.prose import find_in_prose, top_blocks

PICTURE = re.compile(r'!\[([^\]\n]*)\]\(\s*<?((?:[^()\n]|\([^()\n]*\))+?)>?(?:\s+"[^"\n]*")?\s*\)')
ANY_PICTURE = re.compile(r"(?<!\\)!\[|<img\b", re.IGNORECASE)


def keep_pictures(text: str, folder: Path, run: Run, root: Path | None, present: Collection[str]) -> str:
    """Return the text with each picture as a paragraph that names its asset. Those `present` in the book stay."""
    if len(find_in_prose(text, ANY_PICTURE)) > len(find_in_prose(text, PICTURE)):
        raise InputError("Write each picture in your text as ![caption](file.png).")
    folders = [path for path in [*map(Path, run.sources), folder] if path.is_dir()]
    patterns = with_paths(run.exclude, root), with_paths(run.include, root)
    selection = Selection(*patterns, list(run.struck), {os.path.realpath(path): "" for path in folders})

    def asset_of(address: str) -> str:
        if address in present:
            return address
        upload, relative = SourceFile(b"", ".md", folder, selection=selection), address
        if not (is_url(address) or address.startswith("data:")):
            if root:
                confined(str(folder / unquote(address)), root)
            relative = os.path.relpath(folder / address, folder)
        if asset := linked_picture(relative, upload, smallest_side=1):
            return asset
        reason = next((mark for mark in upload.linked.values() if mark in REFUSALS), "")
        reason = reason or "is not a PNG, JPEG, GIF, WebP or plain SVG file on this machine"
        raise InputError(f"The picture {address[:200]} {reason}. Put one beside your text, or among the sources.")

    parts = []
    for _, part in top_blocks(text):
        found = [PICTURE.match(part, one.start()) or one for one in find_in_prose(part, PICTURE)]
        if found and found[0][2] in present and CITATION_MARK.sub("", part).strip() == found[0][0]:  # as it stood
            found = []
        for one in reversed(found):
            part = part[: one.start()] + part[one.end() :]
        parts += [part.rstrip(), *(f"![{one[1]}]({asset_of(one[2])})" for one in found)]
    return paragraphs(parts) if find_in_prose(text, PICTURE) else text
