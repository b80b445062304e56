"""What a folder's .bib, .ris and CSL-JSON files say of its PDFs. It wins over what a paper says of itself."""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tutorgraph.errors import InputError, RunFailed
from tutorgraph.pandoc import run_pandoc
from tutorgraph.retrieval.store import put_setting, setting
from tutorgraph.sources.discovery import Found
from tutorgraph.sources.parts import stamp
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.user_files import read_text
from tutorgraph.text.identifiers import letters_of

FORMATS = {".bib": "biblatex", ".ris": "ris", ".json": "csljson"}
FIELDS = ("title", "authors", "year", "doi")
SHORTEST_TITLE = 20  # letters; notes called "Machine Learning" are not the book of that name
FILE_NAME = re.compile(r"""(?im)(?:^L1  - |[/\\:;{"])([^/\\:;{"\n]+\.pdf)""")
Entry = dict[str, Any]  # the FIELDS that it states, and the `keys` by which a file is known to be that work


def store_records(database: sqlite3.Connection, files: Sequence[Found]) -> list[str]:
    """Describe each PDF by its entry, or by its own words again if that has gone. Return notes on what failed."""
    rows = database.execute("SELECT number, name, digest, about FROM documents WHERE digest LIKE '%.pdf'").fetchall()
    earlier, known, notes = setting(database, "bibliographies", {}), {}, []
    for file in files if rows else ():
        if file.top and not file.problem and (kind := FORMATS.get(Path(file.place).suffix.lower())):
            try:
                mark = stamp(file.place)
                known[mark] = earlier[mark] if mark in earlier else list(entries(read_text(Path(file.place)), kind))
            except (InputError, RunFailed, ValueError, TypeError, AttributeError, LookupError) as error:
                notes += [f"{file.name}: it is not used to name the papers. {error}"] * (kind != "csljson")
    put_setting(database, "bibliographies", known)
    by_key = {key: entry for found in known.values() for entry in found for key in entry["keys"]}
    replaced, still_replaced = setting(database, "own records", {}), dict[str, Entry]()
    for number, name, digest, about in rows:
        facts = json.loads(about)
        own = replaced.get(digest) or {field: facts[field] for field in FIELDS}
        keys = [f"file:{Path(name).name}", *work_keys(own["title"], own["doi"] or ""), f"key:{Path(name).stem}"]
        entry = next((by_key[key] for key in map(str.lower, keys) if key in by_key), {})
        facts |= {field: entry.get(field) or own[field] for field in FIELDS}
        still_replaced |= {digest: own} if entry else {}
        if json.dumps(facts) != about:
            database.execute("UPDATE documents SET about = ? WHERE number = ?", [json.dumps(facts), number])
    put_setting(database, "own records", still_replaced)
    return notes


def work_keys(title: str, identifiers: str) -> list[str]:
    arxiv = re.findall(r"(?i)arxiv\S*?[./:](\d{4}\.\d{4,5})", identifiers)
    keys = [*re.findall(r"\b10\.\d{4,9}/\S+", identifiers), *(f"arxiv:{number}" for number in arxiv)]
    return keys + [letters_of(title)] * (len(letters_of(title)) >= SHORTEST_TITLE)


def entries(text: str, kind: str) -> Iterator[Entry]:
    if kind == "csljson":
        items = json.loads(text) if '"author"' in text or '"issued"' in text else []
    else:
        with TemporaryDirectory() as scratch:
            options = [f"--from={kind}", "--to=csljson", "--sandbox"]
            items = json.loads(run_pandoc(Path(scratch), *options, given=text.encode(), timeout=60))
    # Pandoc drops the name of an entry's file, and the capitals of its title, so the entry's own text is kept at hand.
    by_id = {match[1]: match[0] for match in re.finditer(r"(?s)@\w+\s*[{(]\s*([^,\s]+).*?(?=\n\s*@|\Z)", text)}
    in_order = iter(re.split(r"(?m)^TY  -", text)[1:])
    for item in items["items"] if isinstance(items, dict) else items:
        written = by_id.get(item.get("id")) or next(in_order, "") or json.dumps(item, ensure_ascii=False)
        title = re.sub("<[^>]+>", "", item.get("title", ""))
        as_typed = re.search(re.escape(title), " ".join(re.sub("[{}]", "", written).split()), re.IGNORECASE)
        title = as_typed[0] if as_typed else title
        stated = {"title": title, "authors": list(map(full_name, item.get("author", []))), "doi": item.get("DOI")}
        draft = described([], stated | {"date": item.get("issued")})
        keys = [*work_keys(title, f"{item.get('DOI', '')} {item.get('URL', '')}"), f"key:{item.get('id')}"]
        keys += [f"file:{name.strip()}" for name in FILE_NAME.findall(written)]
        yield {field: getattr(draft, field) for field in FIELDS} | {"keys": [key.lower() for key in keys]}


def full_name(name: dict[str, str]) -> str:
    parts = ("literal", "given", "dropping-particle", "non-dropping-particle", "family", "suffix")
    return " ".join(name[part] for part in parts if part in name)
