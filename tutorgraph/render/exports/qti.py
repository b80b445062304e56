"""A QTI 1.2 package, in the form that Canvas itself writes: a quiz for each chapter."""

import io
import zipfile
from pathlib import Path

from lxml import etree  # type: ignore[import-untyped]

from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.questions import BankItem, QuestionBank, add, serialized
from tutorgraph.text.identifiers import digest

QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
PACKAGE = "http://www.imsglobal.org/xsd/imscp_v1p1"
RESPONSE = "response1"


def qti(manuscript: Manuscript, scratch: Path) -> bytes:
    bank, book = QuestionBank(manuscript, scratch, "images/"), manuscript.document.id
    manifest = etree.Element("manifest", xmlns=PACKAGE, identifier=f"m{digest(book)}")
    add(manifest, "organizations")
    resources, files = add(manifest, "resources"), {f"images/{name}": data for name, data in bank.files.items()}
    for chapter, title, items in bank.chapters:
        # The ids stay the same between exports, so Canvas can overwrite what it imported before.
        root, ident = etree.Element("questestinterop", xmlns=QTI), f"a{digest(book, chapter or title)}"
        section = add(add(root, "assessment", ident=ident, title=title), "section", ident="root_section")
        for number, item in enumerate(items):
            write_item(add(section, "item", ident=f"{ident}q{number}", title=item.name), item)
        files[f"{ident}/{ident}.xml"] = serialized(root)
    for name in files:
        kind = "webcontent" if name.startswith("images/") else "imsqti_xmlv1p2"
        ident = f"f{digest(name)}" if kind == "webcontent" else Path(name).stem
        add(add(resources, "resource", identifier=ident, type=kind, href=name), "file", href=name)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in ({"imsmanifest.xml": serialized(manifest)} | files).items():
            archive.writestr(name, data)
    return packed.getvalue()


def write_item(element: etree._Element, item: BankItem) -> None:
    kind = "multiple_choice" if item.options else "essay" if item.value is None else "numerical"
    metadata = add(element, "itemmetadata/qtimetadata")
    for name, value in (("question_type", f"{kind}_question"), ("points_possible", "1")):
        add(field := add(metadata, "qtimetadatafield"), "fieldlabel", name)
        add(field, "fieldentry", value)
    material(presentation := add(element, "presentation"), item.text)
    response = add(presentation, "response_lid" if item.options else "response_str", ident=RESPONSE)
    response.set("rcardinality", "Single")
    processing = add(element, "resprocessing")
    add(processing, "outcomes/decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    add(always := add(processing, "respcondition", **{"continue": "Yes"}), "conditionvar/other")
    add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    condition = add(scoring := add(processing, "respcondition", **{"continue": "No"}), "conditionvar")
    if item.options:
        choices = add(response, "render_choice")
        for number, option in enumerate(item.options, 1):
            material(add(choices, "response_label", ident=str(number)), option)
        add(condition, "varequal", item.answer + 1, respident=RESPONSE)
    elif item.value is None:
        add(response, "render_fib/response_label", ident="answer1", rshuffle="No")
        add(condition, "other")
    else:
        add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
        add(either := add(condition, "or"), "varequal", f"{item.value:f}", respident=RESPONSE)
        add(within := add(either, "and"), "vargte", f"{item.value - item.tolerance:f}", respident=RESPONSE)
        add(within, "varlte", f"{item.value + item.tolerance:f}", respident=RESPONSE)
    if kind != "essay":
        add(scoring, "setvar", 100, action="Set", varname="SCORE")
    material(add(add(element, "itemfeedback", ident="general_fb"), "flow_mat"), item.feedback)


def material(parent: etree._Element, html: str) -> None:
    # Canvas unwraps a bare paragraph and takes it for plain text, entities and all. An attribute stops that.
    add(parent, "material/mattext", f'<div dir="auto">{html}</div>', texttype="text/html")
