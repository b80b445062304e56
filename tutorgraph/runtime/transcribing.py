"""Having the model read a crop or a scanned page. Each is asked about once, and the answer is kept in the journal."""

import asyncio
import base64
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tutorgraph.checkpoints.journal import Journal
from tutorgraph.errors import CallFailed
from tutorgraph.models.call import Call
from tutorgraph.models.wire import IMAGE_TOKENS
from tutorgraph.render.formulas import broken_formulas
from tutorgraph.retrieval.scans import fill_scans, untranscribed
from tutorgraph.runtime.session import Session, run_in_pool, warn
from tutorgraph.sources.crops import image_file, make_crops
from tutorgraph.state.estimate import OUTPUT_TOKENS_PER_S, Estimate
from tutorgraph.state.passages import Image, Passage

REPLY_TOKENS = {"formula": 800, "table": 2500, "page": 4000}  # at most
INLINE = {"formula": "$", "table": "|"}  # the crops that stand in a passage, and a sign that their Markdown has
# Some servers drop a picture that their model cannot take, and say nothing.
SAW_NOTHING = re.compile(r"(?i)NO_PICTURE|\A.{0,80}(?:\bno|not|n[’']t|unable)\b.{0,40}(?:image|picture).{0,200}\Z")


def crops_in(passages: Iterable[Passage]) -> list[Image]:
    images = (image for passage in passages for image in passage.images)
    return list({one.asset: one for one in images if one.kind in INLINE and not one.transcription}.values())


def unread_crops(session: Session, *kinds: str) -> list[list[Image]]:
    """Return, by file, those that have no transcription in the index. Does blocking I/O."""
    if session.takes_pictures() is False:
        return []
    return untranscribed(session.library, kinds)


def with_pictures(expected: Estimate, images: Sequence[Image], session: Session) -> Estimate:
    sent, received = IMAGE_TOKENS * len(images), sum(REPLY_TOKENS[image.kind] // 6 for image in images)
    more = {"calls": len(images), "input_tokens": sent, "output_tokens": received, "tokens": sent + received}
    more["seconds"] = round(received / OUTPUT_TOKENS_PER_S / session.concurrency)
    return expected.model_copy(update={name: getattr(expected, name) + amount for name, amount in more.items()})


def with_transcriptions(passage: Passage, journal: Journal) -> Passage:
    """Return the passage with what the model read after each of its crops."""
    for image in crops_in([passage]):
        if said := journal.recall(image.asset):
            images = tuple(replace(one, transcription=said) if one is image else one for one in passage.images)
            text = passage.text.replace(image.markdown, f"{image.markdown}\n\n{said}")
            passage = replace(passage, text=text, images=images)
    return passage


async def transcribed(passages: dict[str, Passage], session: Session) -> dict[str, Passage]:
    if not (crops := crops_in(passages.values())):
        return passages
    await transcribe(crops, session)
    return await run_in_pool(lambda: {key: with_transcriptions(one, session.journal) for key, one in passages.items()})


async def read_scans(pages: list[Image], session: Session) -> bool:
    """Put these pages' text in the index, and return whether the model takes pictures."""
    await transcribe(pages, session)
    for path in await run_in_pool(lambda: session.library.indexes):
        await asyncio.to_thread(fill_scans, path, session.journal.recall)
    session.language_of_sources = None
    return await run_in_pool(session.takes_pictures) is not False


async def transcribe(images: list[Image], session: Session) -> None:
    images = await run_in_pool(lambda: [one for one in images if session.journal.recall(one.asset) is None])
    await session.need_model()
    # The first goes alone, so that a model which takes no pictures is sent only one.
    async with session.shared.setdefault("first picture", asyncio.Lock()):
        while (is_taken := await run_in_pool(session.takes_pictures)) is None and images:
            await ask_about(images.pop(0), session)
    if not is_taken:
        return
    await run_in_pool(lambda: make_crops(images))
    # A pause must not cancel the calls beside it, which are paid for.
    for outcome in await asyncio.gather(*(ask_about(one, session) for one in images), return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome


async def ask_about(image: Image, session: Session) -> None:
    assert session.gateway
    if not (file := await run_in_pool(lambda: image_file(image))):
        return
    address = f"data:image/png;base64,{base64.b64encode(await run_in_pool(file.read_bytes)).decode()}"
    composer = session.composer("transcribe", {"what": session.phrase(f"crop_{image.kind}")}, REPLY_TOKENS[image.kind])
    composer = replace(composer, language=composer.language or "en")  # the scans may be what settles it
    call = Call(
        "transcribe",
        lambda room: replace(composer(room), images=(address,)),
        lambda reply, _: str(reply).strip(),
        as_is=True,
        temperature=0,
        priority=(-1,),
    )
    try:
        said = await session.gateway.ask(call)
        failure = "It saw no picture." if SAW_NOTHING.search(said) else ""
    except CallFailed as error:
        said, failure = "", str(error)

    def keep() -> bool:
        is_first = session.takes_pictures() is None
        if is_first:
            session.journal.keep(session.pictures_key, not failure)
        # A poor copy is not asked for again: the crop is there to be looked at.
        is_sound = image.kind == "page" or (INLINE[image.kind] in said and not broken_formulas(said))
        if not (is_first and failure):
            session.journal.keep(image.asset, said if is_sound and not failure and said != "BLANK" else "")
        return is_first

    is_first = await run_in_pool(keep)
    if failure and is_first:
        warn(f"The model could not read a picture, so crops and scanned pages are not transcribed. {failure}")
    elif failure or not said:
        warn(
            f"A {image.kind} on page {image.page} of a PDF was not transcribed, and stays a picture. {failure}".strip()
        )
