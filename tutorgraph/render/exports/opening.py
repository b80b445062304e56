"""What `export` is given: a stored book or report, the pictures beside it, and a cover."""

import io
import json
from pathlib import Path

from PIL import Image, ImageOps
from pydantic import ValidationError

from tutorgraph.blocks.registry import BLOCK_TYPES
from tutorgraph.errors import InputError
from tutorgraph.paths import real_path_inside
from tutorgraph.render.folder import fingerprint
from tutorgraph.render.markdown import FIGURES
from tutorgraph.render.originals import original_path
from tutorgraph.sources.crops import asset_path
from tutorgraph.sources.readers.pictures import store_asset
from tutorgraph.state.document import Book, Report, load_document
from tutorgraph.state.record import Json, explain

COVER_SIDE = 2400  # pixels


def opened(given: Json | Book | Report | str | Path) -> Book | Report:
    """Return a copy, which an export is free to change."""
    if isinstance(given, Book | Report):
        return given.model_copy(deep=True)
    given = Path(given).expanduser() if isinstance(given, str) else given
    name = str(given) if isinstance(given, Path) else "The document"
    try:
        stored = json.loads(given.read_bytes()) if isinstance(given, Path) else given
        if not (isinstance(stored, dict) and isinstance(stored.get("format"), int) and "chapters" in stored):
            raise ValueError("It needs the keys `format` and `chapters`.")
        document = load_document(stored)
        if unknown := {block.type for block in document.blocks()} - BLOCK_TYPES.keys():
            raise ValueError(f"'{min(unknown)}' is not a type of block.")
        if isinstance(given, Path):
            take_assets(document, given.absolute().parent)
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or name}: {error.strerror}. Check the path.") from None
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        fault = f"At {explain(error)}" if isinstance(error, ValidationError) else error
        raise InputError(f"{name} is not a book.json or report.json. {fault}") from None
    if document.status not in ("complete", "partial"):
        raise InputError(f"{name} is not finished. Resume its thread, then export it.")
    return document


def take_assets(document: Book | Report, folder: Path) -> None:
    """Store the pictures and PDFs that were published with it, which may have been on another machine."""
    published = {path.name: str(path) for path in folder.glob(f"{FIGURES}/*")}
    published |= {Path(pdf).name: original_path(source, pdf) for source, pdf in document.originals.items()}
    for name, place in published.items():
        if not asset_path(name).exists() and (path := real_path_inside(place, folder)) and path.is_file():
            store_asset(name, path.read_bytes())


def stored_cover(path: Path) -> str:
    """Return its name in the assets folder. Saving it again turns a photograph upright and drops its metadata."""
    try:
        with Image.open(path) as given:
            picture = ImageOps.exif_transpose(given).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"The cover {path} cannot be read: {error}. Give a PNG or JPEG.") from None
    picture.thumbnail((COVER_SIDE, COVER_SIDE))
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    on_white.save(saved := io.BytesIO(), "JPEG", quality=92)
    store_asset(name := f"{fingerprint(saved.getvalue())}.jpg", saved.getvalue())
    return name
