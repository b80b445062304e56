"""Sorting a folder's files by their names and places, before any is read."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from tutorgraph.sources.decoding import decode
from tutorgraph.sources.discovery import FileKind, Found
from tutorgraph.sources.formats import READERS, SUFFIXES
from tutorgraph.sources.limits import MAX_TEXT_BYTES
from tutorgraph.sources.parts import Reading
from tutorgraph.sources.selection import Selection
from tutorgraph.sources.staff import is_roster, is_staff_name, suspect_steps

PICTURE = re.compile(r"png|jpe?g|gif|webp|svg|bmp|tiff?|eps|ico|heic|avif|emf|wmf|psd|ai|xcf|drawio|excalidraw")
DATA = re.compile(
    r"[ct]sv|xlsx?|ods|json[l]?|geojson|xml|data?|rd[abxs]|rdata|dta|sav|mat|np[yz]|pkl|pickle|h5|hdf5|nc|parquet|feather"
    r"|db|sqlite3?|shp|shx|dbf|prj|gpkg|arff|fasta|fastq|zip|gz|tgz|tar|bz2|xz|7z|rar"
)
BUILD = re.compile(
    r"|sty|cls|bst|bib|ris|csl|s?css|js|map|ya?ml|toml|cfg|ini|lock|mk|bat|rproj|lua|woff2?|[ot]tf|eot|pyc|aux|log|out|toc"
    r"|nav|snm|vrb|bbl|blg|fls|fdb_latexmk"
)
# Documents that we cannot read. Unlike other unknown files, each is worth a warning.
UNSUPPORTED = re.compile(r"ppt|ppsx?|odp|key|pages|doc|wps|djvu|mobi|ps|one|org|adoc|lyx|rnw|caj")
HOUSEKEEPING = re.compile(
    r"(?i:licen[cs]e|copying|contributing|contributors|code.of.conduct|changelog|requirements(?:[-_]dev)?\.txt|cmakelists"
    r"|robots\.txt|404|genindex\.html|search\.html|_sidebar|_navbar|_coverpage|setup\.py|conf\.py|__init__)(?:\.\w+)?"
    # In small letters, these may be the subjects of lessons.
    r"|(?:SUMMARY|AUTHORS|CITATION)(?:\.\w+)?"
    r"|(?:NEWS|CHANGES|TODO|MAINTAINERS|SECURITY|AGENTS|CLAUDE|GEMINI)(?:\.md|\.rst|\.txt)?"
)
BUILD_FOLDER = re.compile(
    r"_(?:build|site|book|freeze|sources|static|templates|layouts|includes|extensions|minted.*)|build|site_libs|libs|renv|venv"
)
TEMPLATE = re.compile(
    r"(?:^|(?:report|project|thesis|latex|paper|proposal|beamer|slides?|homework|lecture|my)[-_ ]?)template$"
    r"|(?:报告|论文|作业)模[板版]"
)
PICTURE_FOLDER = re.compile(r"fig(?:ure)?s?|images|imgs?|pics|pictures|plots|figure-\w+|.*[-_]figures|图片|插图")
DATA_FOLDER = re.compile(r"data(?:sets?)?|examples|code|src|scripts|inputs?|outputs?|数据|代码")
LESSON = re.compile(r"lecture|slides|notes|chapter|lesson|讲义|课件")
TEX_SETTING = re.compile(
    rb"(?m)^[ \t]*\\(?:usepackage|(?:re)?new[a-z]+|def\b|set[a-z]+|Declare|definecolor|use[a-z]*theme)"
)
TEX_BODY = re.compile(
    rb"(?m)^[ \t]*\\(?:begin\{document\}|(?:sub)*section\*?\{[^#]|chapter\*?\{[^#]|item\b)|^[A-Z]\w* \w+ \w+ "
)
PLACEHOLDER = re.compile(r"(?i)\W*(?:fixme|todo|tb[ad]|placeholder|coming soon|under construction)\W*")
STUB_WORDS = 50  # a page that only leads into others, or holds a place
PLAIN = {".txt", ".csv", ".tsv"}
MAX_CODE_BYTES = 20_000  # a longer program is a tool, and not a listing that a student reads


def sort_by_name(files: Sequence[Found], selection: Selection) -> None:
    """Set each file's kind. Those that stay `text` are to be read, and may yet prove to be something else."""
    is_mixed = any(suffix_of(file) in SUFFIXES.keys() - PLAIN and not is_code(file) for file in files)
    paths = [Path(file.place) for file in files]
    # What a program made: the folders beside a rendered page, and a site that Sphinx built.
    built = {path.parent / f"{path.stem}_{what}" for path in paths for what in ("files", "cache") if path.suffix}
    built |= {path.parent for path in paths if path.name == "searchindex.js"} - {file.top for file in files}
    # The slide framework, when it is copied in among the decks.
    frameworks = [path.parents[1] for path in paths if path.parts[-2:] in (("js", "reveal.js"), ("dist", "reveal.js"))]
    built |= {top / own for top in frameworks for own in ("css", "plugin", "test", "demo.html")}
    for file, path in zip(files, paths, strict=True):
        if file.kind != "hidden" and selection.matches(file.place, selection.exclude):
            file.kind, file.problem = "excluded", ""
        if file.kind != "text" or file.is_named or selection.singles_out(file.place):
            continue
        if not (file.problem and os.path.isdir(path)):  # noqa: PTH112
            file.kind = kind_by_name(PurePosixPath(own_name(file)), is_mixed)
        if file.kind != "picture" and (
            is_style(file) or path in built or any(path.parents[n] in built for n in range(own_name(file).count("/")))
        ):
            file.kind = "build"
        if (
            file.kind != "build"
            and is_held_back(file, selection)
            and not selection.matches(file.place, selection.include)
        ):
            file.kind = "staff"
        file.problem = file.problem if file.kind == "text" else ""
    keep_lecture_code(files)


def shareable(files: Sequence[Found]) -> list[Found]:
    """Return the files that may be consulted, such as for a table of contents."""
    return [file for file in files if file.kind not in ("excluded", "hidden", "staff")]


def suffix_of(file: Found) -> str:
    return PurePosixPath(file.name).suffix.lower()


def own_name(file: Found) -> str:
    """Return the name within the folder given. What that folder is called was the user's own choice."""
    return file.name.removeprefix(file.prefix)


def own_names(file: Found, selection: Selection) -> list[str]:
    return [name.removeprefix(file.prefix) for name in selection.names(file.place)] if file.top else []


def bytes_of(file: Found, most: int = MAX_TEXT_BYTES) -> bytes:
    with suppress(OSError):  # reading it for its text will report that
        if file.top and not file.problem:
            with Path(file.place).open("rb") as opened:
                return opened.read(most)
    return b""


def is_code(file: Found) -> bool:
    return suffix_of(file) in READERS["code:read"]


def kind_by_name(path: PurePosixPath, is_mixed: bool) -> FileKind:
    """`is_mixed` says that the sources hold other documents than plain text."""
    ending, folders = path.suffix.lower()[1:], [step.casefold() for step in path.parent.parts]
    among_pictures = any(map(PICTURE_FOLDER.fullmatch, folders)) and not LESSON.search(path.stem.casefold())
    if PICTURE.fullmatch(ending) or (among_pictures and ending in ("pdf", "key", "pptx", "ppt")):
        return "picture"
    is_template = any(map(TEMPLATE.search, [*folders, path.stem.casefold()]))
    is_template |= "templates" in folders and ending in ("html", "tex")
    if is_template or HOUSEKEEPING.fullmatch(path.name) or any(map(BUILD_FOLDER.fullmatch, folders)):
        return "build"
    among_data = among_pictures or any(map(DATA_FOLDER.fullmatch, folders))
    describes_data = path.stem.casefold() == "readme" and (
        among_pictures or path.parent.name.casefold() in ("data", "datasets")
    )
    if DATA.fullmatch(ending) or describes_data or (ending == "txt" and among_data and is_mixed):
        return "data"
    if f".{ending}" in READERS["code:read"]:
        return "build" if among_pictures else "code"
    if f".{ending}" in SUFFIXES or UNSUPPORTED.fullmatch(ending):
        return "text"
    return "build" if BUILD.fullmatch(ending) else "unknown"


def is_style(file: Found) -> bool:
    """Return whether it is a LaTeX file that sets things up and says nothing: a preamble, or a template."""
    data = bytes_of(file) if suffix_of(file) == ".tex" else b""
    return b"$body$" in data or (len(TEX_SETTING.findall(data)) > data.count(b"\n") / 20 and not TEX_BODY.search(data))


def is_housekeeping(name: str, reading: Reading) -> bool:
    """Return whether it is a page that is yet to be written, or a prompt for a program."""
    source, opening = reading.source, reading.passages[0].text
    is_stub = source.words < STUB_WORDS and any(map(PLACEHOLDER.fullmatch, (source.title, opening)))
    return is_stub or (PurePosixPath(name).stem.casefold().endswith("prompt") and opening.startswith("You are "))


def is_held_back(file: Found, selection: Selection) -> bool:
    names, suffix = own_names(file, selection), suffix_of(file)
    if any(map(is_staff_name, names)):
        return True
    # Code and tables have no prose by which to tell a doubtful name's meaning.
    suspects = " ".join(step for name in names for step in suspect_steps(name)).casefold()
    if is_code(file):
        return "solution" in suspects or "answer" in suspects
    if suffix in (".csv", ".tsv") and is_roster(decode(bytes_of(file, 2000).rpartition(b"\n")[0]) or ""):
        return True
    return suffix in (".xlsx", ".xls", ".ods", ".csv") and ("mark" in suspects or "grade" in suspects)


def keep_lecture_code(files: Sequence[Found]) -> None:
    """Make text of the programs that are named like a document beside them, or that lie in a numbered lesson."""
    texts = [PurePosixPath(own_name(file)) for file in files if file.kind == "text" and file.top]
    stems = {path.parent / path.stem for path in texts}
    lessons = {path.parent for path in texts if re.search(r"\d", path.parent.name)}
    for file in (file for file in files if file.kind == "code"):
        path = PurePosixPath(own_name(file))
        folder = path.parent.parent if path.parent.name.casefold() in ("code", "代码") else path.parent
        with suppress(OSError):
            if (folder in lessons or folder / path.stem in stems) and Path(file.place).stat().st_size <= MAX_CODE_BYTES:
                file.kind = "text"
