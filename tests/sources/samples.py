"""Small documents, built here so that a test shows what is in them."""

import faulthandler
import io
import re
import zipfile

from PIL import Image

from tutorgraph.sources.formats import parse
from tutorgraph.sources.parts import SourceFile

FONTS = {"roman": "Times-Roman", "bold": "Times-Bold", "italic": "Times-Italic", "mono": "Courier"}
SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def read(data, suffix):
    try:
        return parse(SourceFile(data.encode() if isinstance(data, str) else data, suffix))
    finally:
        faulthandler.cancel_dump_traceback_later()  # the parser's watchdog would end the tests


def text_of(reading):
    return "\n\n".join(passage.text for passage in reading.passages)


def line(text, y, x=72, size=10, font="roman"):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def lines(text, y, **style):
    return "".join(line(row, y - 12 * number, **style) for number, row in enumerate(text.split("\n")))


def stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def pdf(*pages, locked=False, extra=(), fonts="", resources="", catalog="", info="", size="612 792"):
    """The `extra` objects are referred to as @0, @1 and so on, and the first page as 3 0 R."""
    fonts += " ".join(f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} >>" for key, name in FONTS.items())
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [f"<< /Type /Catalog /Pages 2 0 R {catalog} >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        about = f"/MediaBox [0 0 {size}] /Resources << /Font << {fonts} >> {resources} >>"
        objects += [f"<< /Type /Page /Parent 2 0 R {about} /Contents {len(objects) + 2} 0 R >>", stream(page)]
    first = len(objects) + 1
    objects = [
        re.sub(r"@(\d)", lambda at: f"{first + int(at[1])} 0 R", one) for one in (*objects, *extra, f"<<{info}>>")
    ]
    body, table = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O <{'1' * 64}> /U <{'2' * 64}> >>" if locked else ""
    size = len(objects) + 1
    trailer = f"trailer << /Size {size} /Root 1 0 R /Info {size - 1} 0 R {lock} >>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode("latin-1")


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def png():
    picture = io.BytesIO()
    Image.new("RGB", (64, 64), "navy").save(picture, "PNG")
    return picture.getvalue()
