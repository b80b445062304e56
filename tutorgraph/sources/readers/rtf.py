"""RTF through Pandoc, which knows only the Western code page and no symbol font: both are made Unicode first."""

import hashlib
import re

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import DAMAGED
from tutorgraph.sources.readers.inline import hidden
from tutorgraph.sources.readers.pandoc_tree import PandocReader, pandoc_tree
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.sources.readers.symbols import as_drawn

TOKEN = re.compile(r"\\([a-z]+)(-?\d*) ?|((?:\\'[0-9a-fA-F]{2}|[^\\{}])+)|\\.|[{}]", re.DOTALL)
FONT = re.compile(r"\\f(\d+)(?=\\)(?:\\fcharset(\d+)|\\\w+|\{[^{}]*\}|\s)*+([^;{}\\]*);")
SURROGATES = re.compile(r"\{\\uc0\\u(5[56]\d{3}) \}\s*\{\\uc0\\u(5[67]\d{3}) \}")
SYMBOL_FIELD = re.compile(
    r'\{\\field\s*\{\\\*\\fldinst[^"}]*?SYMBOL (\d+) \\\\f "(\w+)"[^{}]*\}+\s*\{\\fldrslt[^{}]*\}\}'
)
PICTURE = re.compile(r"\\(?:png|jpeg)blip(?:\\\w+-?\d*|\{[^{}]*\}|\s)*+((?:[0-9a-fA-F]{2}|\s)++)\}")
CODE_PAGES = {2: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255}
CODE_PAGES |= {178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}


def read(upload: SourceFile) -> ParsedFile:
    text = upload.data.decode("latin-1")
    if not text.lstrip().startswith("{\\rtf"):
        raise Unreadable(DAMAGED)
    # Pandoc names a picture by its digest.
    pictures = {hashlib.sha1(data).hexdigest(): data for data in map(bytes.fromhex, PICTURE.findall(text))}
    text = SYMBOL_FIELD.sub(lambda field: escaped(as_drawn(chr(int(field[1]) % 256), field[2])), text)
    # It would pass over these footnotes, and take a numbered heading for an item of a list.
    text = re.sub(r"(\\outlinelevel[0-8][^{}]*(?:\{\\listtext[^{}]*\})?)\\ls\d+", r"\1", text)
    # It would count anew after each inner list, so the numbers stay as they were shown.
    text = re.sub(r"\{\\listtext[^{}]*?\s(\w{1,3}[.)])\\tab ?\}([^{}]*?)\\ls\d+", r"\2 \1 ", text)
    if re.search(r"\\mmath\b|\\objclass Equation", text):
        upload.warnings.append("its equations are left out; save it as DOCX to keep them")
        text = re.sub(r"\{\\mmath\b", r"{\\*\\mmath", text)
    tree = pandoc_tree(in_unicode(text.replace("\\*\\footnote", "\\footnote")).encode("latin-1"), "rtf")
    reader = PandocReader(upload)
    stated: dict[str, object] = {key: reader.meta_text(value) for key, value in tree["meta"].items()}
    return reader.draft(tree, lambda name: keep_picture(pictures.get(name[:40], b"")), stated, titled=False)


def in_unicode(text: str) -> str:
    fonts = {number: (CODE_PAGES.get(int(charset or 0)), name.strip()) for number, charset, name in FONT.findall(text)}
    groups, done = [{"f": "", "deff": "0", "uc": "1", "ansicpg": "1252"}], []
    stand_ins = 0  # bytes after a Unicode character that repeat it for old programs
    for token in TOKEN.finditer(text):
        (word, number, run), written, state = token.groups(), token[0], groups[-1]
        page, font = fonts.get(state["f"] or state["deff"], (None, ""))
        if word == "u" and number.lstrip("-"):
            written = escaped(as_drawn(chr(code := int(number) % 65536), font if code >= 0xF000 else ""))
        elif word in ("plain", *state):
            state["f" if word == "plain" else word] = number
        elif run:
            run = re.sub(r"\\'(..)|[\r\n]", lambda byte: chr(int(byte[1], 16)) if byte[1] else "", run)[stand_ins:]
            try:
                written = escaped(
                    as_drawn(run.encode("latin-1").decode(f"cp{page or state['ansicpg']}", "replace"), font)
                )
            except LookupError:
                written = escaped(run)
        elif written == "{":
            groups.append(dict(state))
        elif written == "}" and len(groups) > 1:
            groups.pop()
        stand_ins = int(state["uc"] or 0) if word == "u" else 0
        done.append(f"\\{word}{number} " if word and word != "u" else written)
    return SURROGATES.sub(joined_pair, "".join(done))


def joined_pair(halves: re.Match[str]) -> str:
    """Pandoc cannot read a character beyond U+FFFF, such as a mathematical letter."""
    pair = "".join(chr(int(half)) for half in halves.groups())
    return escaped(hidden(pair.encode("utf-16", "surrogatepass").decode("utf-16", "replace")))


def escaped(text: str) -> str:
    return re.sub(r"[^ -z]|\\", lambda sign: f"{{\\uc0\\u{ord(sign[0])} }}", text)
