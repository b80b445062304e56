"""Typst, confined to a folder that holds only our layout and the document's pictures."""

import json
import re
import shutil
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import typst

from tutorgraph.errors import InputError
from tutorgraph.render.exports.pictures import Picture
from tutorgraph.text.measures import CJK_CHARACTER

T = TypeVar("T")
LAYOUT = Path(__file__).parent / "layout"
MISSING_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
CJK_REMEDY = "Noto Serif CJK (`apt install fonts-noto-cjk`, or `brew install --cask font-noto-serif-cjk-sc`)"
OTHER_REMEDY = "the Noto font for that script (`apt install fonts-noto`, or https://notofonts.github.io)"


class Typesetter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for layout in LAYOUT.glob("*.typ"):
            shutil.copyfile(layout, folder / layout.name)
        self.compiler = typst.Compiler(root=folder, font_paths=typst.Fonts())

    def compile(self, function: str, data: object, **options: Any) -> bytes:
        """Calls a function of book.typ. The data travels as JSON, so none of it is ever read as Typst."""
        source = f'#import "book.typ": {function}\n#{function}(json(bytes(sys.inputs.data)))'
        made = self.compiler.compile(source.encode(), sys_inputs={"data": json.dumps(data)}, **options)
        assert isinstance(made, bytes)
        return made

    def refuses(self, function: str, data: object) -> bool:
        try:
            self.compile(function, data, pdf_tags=False)
        except typst.TypstError:
            return True
        return False

    def unreadable(self, pictures: Sequence[Picture]) -> set[str]:
        """Stores the pictures, and names those that cannot be shown."""
        for picture in pictures:
            (self.folder / picture.name).write_bytes(picture.data)
        return set(culprits(sorted({one.name for one in pictures}), lambda names: self.refuses("pictures", names)))

    def without_glyphs(self, text: str) -> set[str]:
        """The symbols that no installed font has. Missing letters are an InputError, since words would be lost."""
        wanted = sorted(one for one in set(text) if not one.isascii() and unicodedata.category(one)[0] not in "ZC")
        try:
            self.compile("glyphs", wanted, pdf_standards=["a-2b"])  # plain PDF would draw a box, and say nothing
        except typst.TypstError as error:
            missing = set("".join(MISSING_GLYPH.findall(error.diagnostic))) & set(wanted)
            if letters := "".join(sorted(filter(str.isalpha, missing))):
                remedy = CJK_REMEDY if CJK_CHARACTER.search(letters) else OTHER_REMEDY
                raise InputError(
                    f"No installed font has the characters {letters[:12]}{'…' * (len(letters) > 12)}, which this "
                    f"document uses. Install {remedy}, and export again."
                ) from None
            return missing
        return set()


def culprits(items: list[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Found by halving, since Typst stops at its first error and cannot catch one."""
    if not items or not fails(items):
        return []
    half = len(items) // 2
    return culprits(items[:half], fails) + culprits(items[half:], fails) if half else items
