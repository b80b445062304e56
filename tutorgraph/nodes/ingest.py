"""The steps with which both graphs begin: take in the request, and index the sources."""

import os
import re
import uuid
from dataclasses import replace
from typing import Any

from langchain_core.messages import HumanMessage

from tutorgraph.checkpoints.housekeeping import sweep
from tutorgraph.errors import InputError
from tutorgraph.prompts.loader import load_prompts
from tutorgraph.render.publish import check_folder
from tutorgraph.retrieval.account import failure_lines, sorting_lines
from tutorgraph.retrieval.kb import refresh_kb
from tutorgraph.runtime.environment import Environment, is_url, operator_root
from tutorgraph.runtime.session import Session, phase, warn
from tutorgraph.sources.user_files import read_yaml
from tutorgraph.state.changes import check_change
from tutorgraph.state.document import load_document
from tutorgraph.state.options import Options, Run, Settings
from tutorgraph.state.record import Json, Record, RecordT, parse
from tutorgraph.state.threads import Outcome, ThreadState, Update, replace_with
from tutorgraph.text.language import detect_language

LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")
SHOWN_NAMES = 30


def defaults(state: ThreadState, shape: type[Record]) -> Update:
    """What puts these fields of the state back as they were before any run."""
    blank = type(state)().model_dump(mode="json", include=set(shape.model_fields) - {"messages", "change"})
    has_reducer = {"warnings", "chapters_written", "wave"}
    return {key: replace_with([]) if key in has_reducer else value for key, value in blank.items()}


def last_message(state: ThreadState) -> str:
    return next((message.text for message in reversed(state.messages) if isinstance(message, HumanMessage)), "").strip()


def paths_named_in(message: str, environment: Environment) -> tuple[list[str], str]:
    """In a chat, sources are named by a word with a slash or an extension. Returns them, and the rest of the text.

    Anyone may have typed the message, so it reaches no further than a server's client could.
    """
    confined, paths = replace(environment, root=environment.root or operator_root()), []
    for word in re.findall(r'"[^"]+"|`[^`]+`|[^\s，。；：]+', message):
        path = word.strip("\"`'()").rstrip(".,;:?!")
        if is_url(path):
            found = path if environment.root else None  # only a confined run refuses private addresses
        else:
            is_path = len(path) < 250 and re.search(r"\w/|\w\.[A-Za-z]", path) and confined.path(path).exists()
            found = str(confined.path(path)) if is_path else None
        if found:
            paths.append(found)
            mention = rf",?\s*(?:\b(?i:from|in|use|using|of)\s+)?{re.escape(word.rstrip('?'))}"
            message = re.sub(mention, "", message)
    return paths, " ".join(message.split())


def typed_answer(state: ThreadState, session: Session, request: str) -> str:
    """A chat can only send messages. At a confirmation, one that names no source is the answer, not a new run."""
    if state.status != "waiting" or state.sources or state.kb or request:
        return ""
    message = last_message(state)
    return "" if paths_named_in(message, session.environment)[0] else message


def read_plan(shape: type[RecordT], given: Any, what: str, environment: Environment) -> RecordT:
    if isinstance(given, str):
        return parse(shape, read_yaml(environment.path(given)), f"The {what} file {given}")
    return parse(shape, given, f"The {what}")


def begin_run(state: ThreadState, session: Session, options: type[Options], request: str) -> tuple[Update, Json]:
    """A cleared state, and the options to remember. `request` is the option that a chat message stands in for."""
    environment = session.environment
    chosen = state.model_dump(mode="json", include=set(options.model_fields))
    if not chosen[request].strip() and (message := last_message(state)):
        paths, chosen[request] = paths_named_in(message, environment)
        chosen["sources"] = chosen["sources"] or paths or state.run.sources
        chosen["kb"] = chosen["kb"] or ([] if paths else state.run.kb)
    chosen |= session.overrides
    chosen[request] = chosen[request].strip()
    if environment.model is None:
        chosen["model"] = chosen["model"] or os.environ.get("TUTORGRAPH_MODEL") or None
    chosen["sources"] = [environment.source(source) for source in chosen["sources"]]
    chosen |= {key: str(environment.path(chosen[key])) for key in ("out", "out_parent", "prompts") if chosen[key]}
    chosen["run_id"] = (environment.root is None and chosen["run_id"]) or uuid.uuid4().hex
    language = (chosen["language"] or "").strip().lower().replace("_", "-")
    if language and not LANGUAGE_CODE.fullmatch(language):
        raise InputError(f"'{chosen['language']}' is not a language code. Use one such as en, zh or de.")
    chosen["language"] = language or detect_language(chosen[request]) or ""
    owner = state.owner or chosen["run_id"]
    check_run(Run.model_validate(chosen), environment, owner)
    sweep()
    return defaults(state, type(state)) | {"owner": owner}, chosen


def check_run(run: Run, environment: Environment, owner: str) -> None:
    """Refuses what would otherwise fail after something has been paid for."""
    environment.address(run.base_url)
    for name in run.kb:
        environment.kb(name)
    if run.out:
        check_folder(environment.path(run.out), owner)
    if run.prompts:
        for language in [run.language] if run.language else ["en", "zh"]:
            load_prompts(language, environment.prompt_folder(run.prompts))
    if run.max_cost and (model := Session(run, environment).model):
        from tutorgraph.models.gateway import model_name
        from tutorgraph.models.prices import check_money_cap

        for name in filter(None, (model_name(model), run.judge_model)):
            check_money_cap(name, run.base_url)


def begin_change(state: ThreadState, session: Session, options: type[Options]) -> Update:
    change = state.change
    assert change
    if state.result is None:
        raise InputError(f"This thread has no finished {state.result_key} to {change.action}.")
    given = state.model_dump(mode="json", include=set(Settings.model_fields), exclude_none=True)
    run = state.run.model_copy(update=given | session.overrides)
    check_change(load_document(state.result), change, has_model=Session(run, session.environment).model is not None)
    if change.action == "restore" and state.earlier is None:
        raise InputError("There is no earlier version to restore.")
    check_run(run, session.environment, state.owner)
    cleared = defaults(state, options) | defaults(state, Outcome) | {"change": None}
    fresh = {"chapters_written": replace_with([]), "work": None, "reworks": {}, "pools": {}, "out_dir": state.out_dir}
    if change.action == "retry":
        del fresh["reworks"]  # a revision that failed is still owed
    return cleared | fresh | {"run": run.dump(), "task": change.dump(), "changes": state.changes + 1}


def index(state: ThreadState, session: Session) -> Update:
    """Reads what is new in the sources, and settles the language."""
    phase("index")
    run = session.run
    # A link among a knowledge base's files may lead anywhere, so only a trusted caller has them read again.
    stale = run.kb if state.task and session.environment.root is None else []
    local = [source for source in run.sources if state.task and not is_url(source)]
    missing = [source for source in local if not session.environment.path(source).exists()]
    if len(missing) == len(run.sources) and not run.kb:
        missing = []  # all were moved, or their drive is away: that is refused
    for source in missing:
        warn(f"{source} is no longer there, so it counts as deleted.")
    accounts = [session.read_sources(missing), *map(refresh_kb, stale)]
    skipped = [item for account in accounts for item in account.skipped]
    notes = [note for account in accounts for note in account.notes]
    for message in [*failure_lines(skipped), *notes, *sorting_lines(skipped)]:
        warn(message)
    if (run.sources or run.kb) and not session.library.sources():
        reasons = (
            "; ".join(f"{item.source}: {item.reason}" for item in skipped[:5])
            or "there is no document of a known format there, or all are excluded"
        )
        raise InputError(f"No file could be read in {', '.join([*run.sources, *run.kb])}: {reasons}")
    return {"run": state.run.dump() | {"language": run.language or session.source_language() or "en"}}


def some_of(names: list[str]) -> str:
    more = f" and {len(names) - SHOWN_NAMES} more" if len(names) > SHOWN_NAMES else ""
    return ", ".join(names[:SHOWN_NAMES]) + more
