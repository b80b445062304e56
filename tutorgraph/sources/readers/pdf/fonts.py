"""What a font says that its glyphs are.

A PDF's table from codes to Unicode is often missing or wrong, while the font names each glyph rightly. PDFium cannot be
told so, and is given the file with corrected tables appended, as the format allows.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

from pypdf import PdfReader
from pypdf.generic import IndirectObject, NameObject, StreamObject, is_null_or_none

# TeX's names, which Adobe's list lacks. PDFium knows those on the list.
SIGNS = dict(
    re.findall(
        r"(\w+)(\W|[^\x00-\x7f])",
        "parenleft(parenright)bracketleft[bracketright]braceleft{braceright}angbracketleft⟨angbracketright⟩"
        "floorleft⌊floorright⌋ceilingleft⌈ceilingright⌉vextendsingle|vextenddouble‖bardbl‖slash/summation∑product∏"
        "integral∫contintegral∮union⋃intersection⋂radical√tilde˜prime′latticetop⊤lessmuch≪greatermuch≫follows≻"
        "precedesequal⪯followsequal⪰similarequal≃owner∋turnstileleft⊢turnstileright⊣triangle△star⋆square□squaresolid■"
        "lessorequalslant⩽greaterorequalslant⩾defines≜diamondmath⋄triangleright▷triangleleft◁circledot⊙unionsq⊔"
        "negationslash\u0338vector\u20d7",
    )
) | {"hat": "ˆ", "lscript": "ℓ", "epsilon1": "ϵ", "theta1": "ϑ", "rho1": "ϱ", "Rfractur": "ℜ", "mapsto": "\u200b"}
SIZED = re.compile("(?:[bB]igg?|text|display|wide(?:r|st)?)$")
LIGATURE_NAME = re.compile("ff|f?f[il]|[A-Za-z](?:_[a-z])+")
TEX_MATH = re.compile("(?i)cm(?:b?sy|mi|ex)|ms[ab]m|lmmath")
# What programs write for a glyph that they cannot name; macOS gives the signs on its keyboards.
NONSENSE = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd↵⇠-⇧⌃-⌧✏✓◆]?")
CMAP_RANGE = re.compile(r"<(\w+)>\s*<(\w+)>\s*(?:<(\w*)>|\[([^\]]*)\])")


def with_corrected_fonts(data: bytes, reader: PdfReader) -> bytes:
    update, offsets, size = io.BytesIO(), {}, int(reader.trailer["/Size"])  # type: ignore[call-overload]
    for reference, font in type1_fonts(reader):
        stated = stated_letters(font)
        if (letters := corrected(stated, glyph_names(font), str(font.get("/BaseFont")))) != stated:
            font[NameObject("/ToUnicode")] = IndirectObject(size, 0, reader)
            font.write_to_stream(written := io.BytesIO())
            for key, body in (
                ((reference.idnum, reference.generation), written.getvalue()),
                ((size, 0), cmap(letters)),
            ):
                offsets[key] = len(data) + update.tell()
                update.write(b"\n%d %d obj\n%b\nendobj" % (key[0], key[1], body))
            size += 1
    previous = re.findall(rb"startxref\s+(\d+)", data[-2000:])
    if not offsets or not previous:
        return data
    start = data.find(b"%PDF")  # offsets count from here
    table = "".join(f"{number} 1\n{at - start + 1:010} {age:05} n \n" for (number, age), at in sorted(offsets.items()))
    root = reader.trailer.raw_get("/Root")
    trailer = f"trailer << /Size {size} /Root {root.idnum} {root.generation} R /Prev {int(previous[-1])} >>"
    ending = f"\nxref\n{table}{trailer}\nstartxref\n{len(data) + update.tell() + 1 - start}\n%%EOF"
    return data + update.getvalue() + ending.encode()


def type1_fonts(reader: PdfReader) -> Iterator[tuple[IndirectObject, Any]]:
    seen: set[int] = set()
    waiting: list[Any] = list(reader.pages)
    while waiting:
        resources = entry(waiting.pop(), "/Resources")
        for reference in (*entry(resources, "/Font").values(), *entry(resources, "/XObject").values()):
            if isinstance(reference, IndirectObject) and reference.idnum not in seen:
                seen.add(reference.idnum)
                found: Any = reference.get_object()
                if entry(found, "/Subtype") == "/Form":
                    waiting.append(found)
                elif entry(found, "/Subtype") == "/Type1":
                    yield reference, found


def entry(dictionary: Any, key: str) -> Any:
    return dictionary[key] if isinstance(dictionary, dict) and not is_null_or_none(dictionary.get(key)) else {}


def glyph_names(font: Any) -> dict[int, str]:
    encoding, program = entry(font, "/Encoding"), entry(entry(font, "/FontDescriptor"), "/FontFile")
    names, code = {}, 0
    if isinstance(program, StreamObject) and not encoding:
        header = program.get_data().partition(b"eexec")[0].decode("latin-1")
        names = {int(code): name for code, name in re.findall(r"dup (\d+) ?/(\S+) put", header)}
    for item in entry(encoding, "/Differences"):
        if isinstance(item, int):
            code = item
        else:
            names[code], code = str(item)[1:], code + 1
    return names


def stated_letters(font: Any) -> dict[int, str]:
    table = entry(font, "/ToUnicode")
    text = table.get_data().decode("latin-1") if isinstance(table, StreamObject) else ""
    digits: dict[int, str] = {}
    for section in re.findall("(?s)beginbfchar(.*?)endbfchar", text):
        digits |= {int(code, 16): target for code, target in re.findall(r"<(\w+)>\s*<([\w ]*)>", section)}
    for first, last, start, listed in CMAP_RANGE.findall(" ".join(re.findall("(?s)beginbfrange(.*?)endbfrange", text))):
        codes = range(int(first, 16), min(int(last, 16), 255) + 1)
        counted = (f"{int(start or '0', 16) + step:0{len(start)}x}" for step in range(256))
        digits |= dict(zip(codes, re.findall(r"<([\w ]*)>", listed) or counted, strict=False))
    return {code: bytes.fromhex(target.zfill(4)).decode("utf-16-be", "replace") for code, target in digits.items()}


def corrected(stated: dict[int, str], names: dict[int, str], font_name: str) -> dict[int, str]:
    """A code that is left out is one that PDFium reads by its name."""
    letters, is_math = dict(stated), TEX_MATH.search(font_name)
    for code, name in names.items():
        said = stated.get(code, "")
        if LIGATURE_NAME.fullmatch(name) and said and not (said.isalpha() and (said[1:] or said >= "ﬀ")):
            letters[code] = name.replace("_", "")
        elif NONSENSE.fullmatch(said) or (is_math and said.isascii()):
            letters.pop(code, None)
            if sign := name.replace("_", "") if "_" in name[1:2] else SIGNS.get(SIZED.sub("", name)):
                letters[code] = sign
    return letters


def cmap(letters: dict[int, str]) -> bytes:
    pairs = [f"<{code:02x}> <{text.encode('utf-16-be').hex()}>" for code, text in letters.items() if code < 256]
    sections = (pairs[start : start + 100] for start in range(0, len(pairs), 100))  # the most that one may hold
    body = "".join(f"{len(section)} beginbfchar {' '.join(section)} endbfchar\n" for section in sections)
    return f"<< /Length {len(body)} >>\nstream\n{body}\nendstream".encode()
