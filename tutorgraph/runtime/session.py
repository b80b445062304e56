"""What a step works with: the run's sources, prompts and model. Each is opened when it is first needed."""

import asyncio
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from langgraph.config import get_stream_writer

from tutorgraph.checkpoints.journal import Journal
from tutorgraph.errors import CallFailed, InputError, Paused
from tutorgraph.home import run_folder
from tutorgraph.models.call import Call, Prompt
from tutorgraph.models.width import USUAL_WIDTH
from tutorgraph.prompts.composing import Composer, Piece
from tutorgraph.prompts.loader import Parts, fill, load_prompts, whole_prompt
from tutorgraph.render.labels import labels
from tutorgraph.retrieval.account import Account
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.scans import fill_scans
from tutorgraph.runtime.environment import Environment
from tutorgraph.state.document import FORMAT
from tutorgraph.state.events import Event
from tutorgraph.state.options import Run
from tutorgraph.state.passages import Passage

if TYPE_CHECKING:
    from tutorgraph.models.gateway import Gateway

T = TypeVar("T")
step_warnings: ContextVar[list[str]] = ContextVar("step_warnings")
# Searches and sandbox runs take seconds, and would starve the event loop's small pool, which saves checkpoints.
SLOW_WORK = ThreadPoolExecutor(16, thread_name_prefix="tutorgraph")


def emit(event: Event) -> None:
    get_stream_writer()(event)


def phase(name: str) -> None:
    emit({"event": "phase", "phase": name})


def notify(message: str) -> None:
    """Tells the user now, of something that will not matter once the run has ended."""
    emit({"event": "warning", "message": message})


def warn(message: str) -> None:
    """Tells the user now, and keeps it in the state's `warnings`."""
    step_warnings.get().append(message)
    notify(message)


async def run_in_pool(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(SLOW_WORK, work)


def unchanged(reply: Any, _: Prompt) -> Any:
    return reply


class Session:
    def __init__(self, run: Run, environment: Environment, overrides: Mapping[str, Any] | None = None) -> None:
        if run.format > FORMAT:
            raise InputError(f"This thread was made by a newer tutorgraph (format {run.format}). Upgrade to open it.")
        self.overrides = dict(overrides or {})
        self.run = run = run.model_copy(update=self.overrides)
        self.environment = environment
        given = environment.model
        self.model = (run.model or given) if given is None or isinstance(given, str) else given
        self.concurrency = run.concurrency or USUAL_WIDTH  # what estimates and priorities assume
        self.journal = Journal(run.run_id)
        self.pictures_key = f"takes pictures: {run.model}"
        self.prompts: dict[str, Parts] = {}
        self.gateway: Gateway | None = None
        self.shared: dict[str, Any] = {}  # for steps that run side by side
        self.fetched: dict[str, Passage] = {}
        self.language_of_sources: str | None = None
        self.opened: Library | None = None
        self.opening = threading.RLock()

    @property
    def library(self) -> Library:
        """Blocks. A missing index is built again, as on a worker that has not seen this run."""
        with self.opening:
            if self.opened is None:
                if not self.index.exists():
                    self.read_sources()
                indexes = [self.index, *map(self.environment.kb, self.run.kb)]
                self.opened = Library(
                    indexes, exclude=self.run.exclude, struck=self.run.struck, embeddings=self.environment.embeddings
                )
            return self.opened

    @property
    def index(self) -> Path:
        return run_folder(self.run.run_id) / "index.sqlite"

    def read_sources(self, missing: Collection[str] = ()) -> Account:
        environment = self.environment
        with self.opening:
            if self.opened:
                self.opened.close()
            self.opened, self.fetched, self.language_of_sources = None, {}, None
            self.index.parent.mkdir(parents=True, exist_ok=True)
            paths = [environment.source(source) for source in self.run.sources if source not in missing]
            account = refresh(
                self.index,
                paths,
                exclude=self.run.exclude,
                include=self.run.include,
                struck=list(self.run.struck),
                notes=self.run.notes,
                scans=(scans := self.takes_pictures() is not False),
                root=environment.root,
                embeddings=environment.embeddings,
            )
            if scans:  # an index that is built again gets back the pages that were transcribed
                fill_scans(self.index, self.journal.recall)
            return account

    def takes_pictures(self) -> bool | None:
        """Blocks. None until the model has been shown one."""
        return False if self.model is None else self.journal.recall(self.pictures_key)

    async def passages(self, ids: Iterable[str]) -> dict[str, Passage]:
        """Every step of a block asks for the same ones, so they are kept."""
        wanted = list(ids)
        if missing := [key for key in wanted if key not in self.fetched]:
            self.fetched |= await asyncio.to_thread(lambda: self.library.get(missing))
        return {key: self.fetched[key] for key in wanted if key in self.fetched}

    def source_language(self) -> str | None:
        """Blocks. The language of most of the sources' words."""
        if self.language_of_sources is None:
            words: Counter[str] = Counter()
            for source in self.library.sources():
                words.update({source.language: source.words + 1} if source.language else {})
            self.language_of_sources = max(words, key=words.__getitem__, default=None)
        return self.language_of_sources

    def connect(self) -> "Gateway":
        """Blocks: the model's client takes a second to import, which a run with no model never pays."""
        from tutorgraph.models.gateway import Gateway

        run = self.run
        with self.opening:
            if self.gateway is None:
                if self.model is None:
                    raise Paused("model", "This thread was begun with a model. Name one to go on.")
                folder = self.environment.prompt_folder(run.prompts) if run.prompts else None
                self.prompts = load_prompts(run.language, folder)
                labels(run.language)  # read now, since the event loop must not wait for a file
                self.gateway = Gateway(
                    self.model,
                    journal=self.journal,
                    base_url=self.environment.address(run.base_url),
                    judge_model=run.judge_model,
                    concurrency=run.concurrency,
                    reasoning=run.reasoning,
                    max_tokens=run.max_tokens,
                    max_cost=run.max_cost,
                    warn=warn,
                    notify=notify,
                )
            return self.gateway

    def phrase(self, name: str, default: str = "", **values: object) -> str:
        return fill(self.prompts["phrases"][name], values) if name in self.prompts["phrases"] else default

    def composer(
        self,
        name: str,
        values: Mapping[str, object],
        max_tokens: int,
        evidence: Sequence[Piece] = (),
        words: int = 0,
        long_values: Sequence[str] = (),
    ) -> Composer:
        parts, phrases = whole_prompt(self.prompts, name), self.prompts["phrases"]
        return Composer(name, parts, phrases, self.run.language, values, max_tokens, evidence, words, long_values)

    async def ask(self, composer: Composer, read: Callable[[Any, Prompt], T] = unchanged, **options: Any) -> T:
        """Raises CallFailed. The options are those of a Call."""
        assert self.gateway
        return await self.gateway.ask(Call(composer.name, composer, read, **options))

    async def try_ask(
        self, fallback: str, composer: Composer, read: Callable[[Any, Prompt], T] = unchanged, **options: Any
    ) -> T | None:
        """A failed call gives None, and tells the user of the fallback."""
        try:
            return await self.ask(composer, read, **options)
        except CallFailed as failure:
            warn(f"{fallback} ({str(failure).rstrip('.')}).")
            return None

    async def has_model(self) -> bool:
        if self.model is not None:
            await self.need_model()
        return self.model is not None

    async def need_model(self) -> None:
        if self.gateway is None:
            await asyncio.to_thread(self.connect)

    async def aclose(self) -> None:
        if self.gateway:
            await self.gateway.aclose()
        await asyncio.to_thread(self.close_files)

    def close_files(self) -> None:
        if self.opened:
            self.opened.close()
        self.journal.close()
