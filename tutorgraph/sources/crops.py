"""The files of the sources' pictures. Reading a PDF notes only a page and a box, which is drawn when first needed."""

import io
import json
import subprocess
import sys
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from tutorgraph.home import assets_folder
from tutorgraph.sources.limits import is_worker, restart_watchdog, worker_environment
from tutorgraph.sources.readers.pictures import store_asset
from tutorgraph.state.passages import Image

PIXELS_PER_POINT = 2.5
QUOTE_PIXELS_PER_POINT = 2
LONGEST_SIDE = 1600  # pixels
failed: set[Path] = set()  # a book is published after each chapter, and must not wait for the same failure each time


def image_file(image: Image) -> Path | None:
    """Return the picture's file, or None if this machine cannot make it. Does blocking I/O."""
    make_crops([image])
    return path if (path := asset_path(image.asset)).is_file() else None


def asset_path(name: str) -> Path:
    return assets_folder() / Path(name).name


def make_crops(images: Iterable[Image]) -> None:
    """Draw those that have no file yet. PDFium is not thread-safe and can crash, so another process does it."""
    in_order = sorted(images, key=lambda image: (image.pdf, image.page))  # so that each page is loaded once
    wanted = {asset_path(one.asset): one for one in in_order if one.pdf and asset_path(one.pdf).is_file()}
    while missing := [path for path in wanted if path not in failed and not path.exists()]:
        request = json.dumps([vars(wanted[path]) for path in missing]).encode()
        command = [sys.executable, "-P", "-m", __name__]
        subprocess.run(command, input=request, env=worker_environment(), capture_output=True, start_new_session=True)
        failed.update([path for path in missing if not path.exists()][:1])  # the one at which it stopped


@lru_cache(maxsize=1)
def open_pdf(pdf: str) -> Any:
    import pypdfium2  # type: ignore[import-untyped]

    return pypdfium2.PdfDocument(asset_path(pdf))


@lru_cache(maxsize=1)
def open_page(pdf: str, number: int, rotation: int) -> Any:
    page = open_pdf(pdf)[number - 1]
    page.set_rotation(rotation)
    return page


def draw(image: Image) -> bytes:
    """A source edition quotes every paragraph, so quotes are drawn in sixteen greys, which are quick and small."""
    left, bottom, right, top = image.box
    page, is_quote = open_page(image.pdf, image.page, image.rotation), image.kind == "quote"
    scale = min(
        QUOTE_PIXELS_PER_POINT if is_quote else PIXELS_PER_POINT, LONGEST_SIDE / max(right - left, top - bottom)
    )
    width, height = page.get_size()
    margins = [max(margin, 0) for margin in (left, bottom, width - right, height - top)]
    picture = page.render(scale=scale, crop=margins, draw_annots=False, grayscale=is_quote).to_pil()
    if is_quote:
        picture = picture.convert("L").point(lambda grey: grey // 16)
        picture.putpalette([17 * level for level in range(16) for _ in "RGB"])
    picture.save(drawn := io.BytesIO(), "PNG", dpi=(60 * scale, 60 * scale), compress_level=3)
    return drawn.getvalue()


if __name__ == "__main__":
    is_worker.set()
    for fields in json.load(sys.stdin):
        restart_watchdog()
        store_asset(Path(fields["asset"]).name, draw(Image(**fields)))
