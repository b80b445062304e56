"""Web pages and papers on any topic, the same each time."""

import random
import re
import textwrap
from html import escape

from tests.tools.loopback import Reply

ANGLES = ["Origins", "Measurement", "Applications", "Limitations", "Open problems"]
STUDIES = ["field survey", "laboratory trial", "computer simulation", "records study", "long census", "pilot project"]
FACTORS = ["temperature", "sample size", "coastal distance", "training", "funding", "season", "altitude", "density"]
EFFECTS = ["explains", "predicts", "limits", "shifts", "steadies", "amplifies"]


def findings(topic, seed, count):
    chance = random.Random(f"{topic} {seed}")
    return [
        f"A {chance.choice(STUDIES)} of {topic} found that {chance.choice(FACTORS)} {chance.choice(EFFECTS)} "
        f"the outcome in {chance.randint(11, 89)} percent of {chance.randint(100, 999)} cases."
        for _ in range(count)
    ]


def web_page(topic, number):
    title = escape(f"{ANGLES[number]} of {topic}")
    sections = "".join(
        f"<h2>{heading}</h2><p>{escape(' '.join(findings(topic, f'{heading} {number}', 7)))}</p>"
        for heading in ("Background", "Evidence", "Outlook")
    )
    return Reply(
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title}</title></head><body>'
        f"<nav><a href='/'>Subscribe now</a></nav><main><h1>{title}</h1>{sections}</main></body></html>"
    )


def paper_pdf(topic, number):
    """Two pages, the first on no topic."""
    opening = "This opening page thanks the funders and describes the equipment that was borrowed for the work."
    pages = [opening, " ".join(findings(re.sub(r"[^\w ]", "", topic), f"paper {number}", 7))]
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", "<< /Type /Pages /Kids [4 0 R 6 0 R] /Count 2 >>"]
    objects.append("<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>")
    for text in pages:
        lines = " ".join(f"({line}) Tj T*" for line in textwrap.wrap(text, 85))
        stream = f"BT /F1 11 Tf 14 TL 72 650 Td {lines} ET"
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body, table = "%PDF-1.4\n", "xref\n0 8\n0000000000 65535 f \n"
    for place, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{place} 0 obj\n{content}\nendobj\n"
    body += f"{table}trailer\n<< /Size 8 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return Reply(body.encode("latin-1", "replace"), headers={"Content-Type": "application/pdf"})
