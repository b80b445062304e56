"""Taking in a request, which is a new run, a change to a finished one, or an answer typed in a chat."""

import glob
import os
import re
import uuid
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage

from tutorgraph.checkpoints.housekeeping import sweep
from tutorgraph.errors import InputError
from tutorgraph.prompts.loader import load_prompts
from tutorgraph.render.publish import check_folder
from tutorgraph.render.works import read_style
from tutorgraph.retrieval.kb import sorted_files
from tutorgraph.runtime.chat import (
    ASKS_FOR_MORE,
    CANCELS,
    GOES_ON,
    SMALL_TALK,
    attachments,
    last_message,
    paths_named_in,
    store_attachment,
)
from tutorgraph.runtime.environment import Environment, is_url
from tutorgraph.runtime.history import check_version
from tutorgraph.runtime.session import Session, warn
from tutorgraph.sources.discovery import find_files
from tutorgraph.sources.selection import checked_patterns, matches_name, select, with_paths
from tutorgraph.sources.user_files import read_yaml
from tutorgraph.state.changes import check_change
from tutorgraph.state.document import load_document
from tutorgraph.state.options import BookRun, Change, Options, Run, Settings
from tutorgraph.state.record import Json, Record, RecordT, parse
from tutorgraph.state.threads import Outcome, ThreadState, Update, replace_with
from tutorgraph.text.language import detect_language
from tutorgraph.updates.corrections import add_correction

LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")
OF_A_FINISHED_RUN = {"run", "out_dir", "version", "previous_version", "earlier", "changes", "empty_folders"}
OF_A_FINISHED_RUN |= {"subject", "block_count", "citation_count"}
HOW_TO_ASK = {
    "about": 'For a new book, say "Make a book from" and name a folder, or attach a file. To edit, send a `change`.',
    "question": "For a new report, ask a question.",
}


def defaults(state: ThreadState, shape: type[Record]) -> Update:
    """What puts these fields of the state back as they were before any run."""
    blank = type(state)().model_dump(mode="json", include=set(shape.model_fields) - {"messages", "change"})
    has_reducer = {"warnings", "chapters_written", "wave"}
    return {key: replace_with([]) if key in has_reducer else value for key, value in blank.items()}


def reply(state: ThreadState, text: str) -> Update:
    return {"messages": [AIMessage(text)], "heard": last_message(state.messages).id} if state.messages else {}


def new_message(state: ThreadState) -> HumanMessage:
    message = last_message(state.messages)
    return HumanMessage("") if message.id and message.id == state.heard else message


def read_plan(shape: type[RecordT], given: Any, what: str, environment: Environment) -> RecordT:
    if isinstance(given, str):
        return parse(shape, read_yaml(environment.path(given)), f"The {what} file {given}")
    return parse(shape, given, f"The {what}")


def continued(state: ThreadState, session: Session, options: type[Options], request: str) -> Update | None:
    """Return what a request does to the thread's present run, or None if it starts a new one."""
    if state.change:
        return begin_change(state, session, options, state.change)
    message, run = new_message(state), state.run
    text, heard = message.text.strip(), {"heard": last_message(state.messages).id}
    named = [*map(session.environment.source, state.sources), *state.kb]
    if not text or getattr(state, request) or attachments(message):
        return None
    is_small_talk = bool(SMALL_TALK.fullmatch(text) or GOES_ON.fullmatch(text.rstrip(".!。")))
    if named and (named != [*run.sources, *run.kb] if state.owner else len(state.messages) == 1 or not is_small_talk):
        return None
    paths, asks = paths_named_in(text, session.environment)[0], ASKS_FOR_MORE[request].search(text)
    if any(is_url(path) or Path(path).exists() for path in paths):
        return None
    if state.status == "waiting":
        return None if paths and asks and request == "about" else heard | {"typed": text}
    if state.owner and state.status == "running" and CANCELS.fullmatch(text):
        return heard | {"route": "cancel"}
    if state.status == "partial" and GOES_ON.match(text):
        return heard | begin_change(state, session, options, Change(action="retry"))
    if is_small_talk or (state.result and not asks):
        kept = f" Your {state.result_key} is as it was." if state.result else ""
        return {"route": "nothing asked", **reply(state, f"Nothing was started.{kept} {HOW_TO_ASK[request]}")}
    return None


def inherited(state: ThreadState, options: type[Options], request: str) -> Json:
    """Return the thread's options that this request does not give."""
    run, left = state.run, {request, "run_id", "exclude", "include", *state.model_fields_set}
    if state.sources or state.kb:
        left |= {"sources", "kb"}
    if state.result:  # its folder is not written over unasked
        left.add("out")
    if not (run.sources or run.kb):  # the tools were chosen for want of sources
        left.add("tools")
    if run.language == (detect_language(getattr(run, request)) or "en"):  # it was not asked for
        left.add("language")
    return run.model_dump(mode="json", include=options.model_fields.keys() - left) if state.owner else {}


def begin_run(state: ThreadState, session: Session, options: type[Options], request: str) -> tuple[Update, Json]:
    """A cleared state, and the options to remember. `request` is the option that a chat message stands in for."""
    environment, before, message = session.environment, state.run, new_message(state)
    chosen = state.model_dump(mode="json", include=set(options.model_fields)) | inherited(state, options, request)
    paths = [store_attachment(block, environment) for block in attachments(message)]
    if not chosen[request].strip() and message.text:
        named, chosen[request] = paths_named_in(message.text, environment)
        paths += named
        if any(map(is_url, chosen[request].split())):
            warn("A URL in a message is read only by a graph that has a `root`. Give it in `sources` instead.")
    if paths:
        chosen |= {"sources": [*state.sources, *paths], "kb": state.kb}
    chosen |= session.overrides
    chosen[request] = chosen[request].strip()
    if environment.model is None:
        chosen["model"] = chosen["model"] or os.environ.get("TUTORGRAPH_MODEL") or None
    chosen["sources"] = list(dict.fromkeys(map(environment.source, chosen["sources"])))
    find_files([one for one in chosen["sources"] if not (is_url(one) or Path(one).exists())], environment.root)
    chosen |= {key: str(environment.path(chosen[key])) for key in ("out", "out_parent", "prompts") if chosen[key]}
    if style := chosen["citation_style"]:
        chosen["citation_style"] = str(environment.path(style)) if style.lower().endswith(".csl") else style
        read_style(chosen["citation_style"])
    # A run that is begun again before it has finished keeps its journal, and so the calls that it paid for.
    is_again = state.owner and state.status in ("running", "waiting") and not state.task
    kept_id = before.run_id if is_again and chosen["sources"] == before.sources else uuid.uuid4().hex
    chosen["run_id"] = (environment.root is None and chosen["run_id"]) or kept_id
    language = (chosen["language"] or "").strip().lower().replace("_", "-")
    if language and not LANGUAGE_CODE.fullmatch(language):
        raise InputError(f"'{chosen['language']}' is not a language code. Use one such as en, zh or de.")
    chosen["language"] = language or detect_language(chosen[request]) or ""
    owner = state.owner or chosen["run_id"]
    check_run(Run.model_validate(chosen), environment, owner)
    if not environment.retrievers:  # whose documents have no names yet
        chosen |= patterns_for(Run.model_validate(chosen), chosen["exclude"], chosen["include"], environment)
    chosen |= {key: list(dict.fromkeys([*getattr(before, key), *chosen[key]])) for key in ("exclude", "include")}
    chosen["struck"] = before.struck
    sweep()
    update = defaults(state, type(state)) | {"owner": owner, "heard": last_message(state.messages).id}
    if state.result:  # it stays until the new one is finished, and then becomes that one's first version
        update |= state.model_dump(mode="json", include={state.result_key, "known"})
        update["replaced"] = state.replaced or state.model_dump(mode="json", include=OF_A_FINISHED_RUN)
        if before.out and not chosen["out"]:
            warn(f"{before.out} holds the earlier {state.result_key}, so no folder is written. Give `out` for one.")
    return update, chosen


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


def patterns_for(run: Run, exclude: list[str], include: list[str], environment: Environment) -> dict[str, list[str]]:
    """Return newly given patterns as they are to be remembered, or refuse one that would have no effect."""
    if not exclude and not include:
        return {"exclude": [], "include": []}
    root, indexed = environment.root, [file for name in run.kb for file in sorted_files(environment.kb(name))]
    present = [source for source in run.sources if is_url(source) or environment.path(source).exists()]
    files = [*find_files(present or run.sources, root), *indexed]
    exclude = checked_patterns("--exclude", exclude, files, root)
    # A knowledge base is read already. Its documents are left out by name, and their parts cannot be.
    selection = select(indexed, exclude, include, (), root)
    matched = {file.name: file for file in indexed if selection.matches(file.place, selection.exclude)}
    for file in indexed:
        is_inside = file.kind == "part" and file.name in matched and file.original not in matched
        if is_inside or (file.kind == "staff" and selection.matches(file.place, selection.include)):
            option = "--exclude" if is_inside else "--include"
            raise InputError(f"{file.name} is in a knowledge base. Give {option} to `tutorgraph kb add` instead.")
    exclude += [
        glob.escape(name) for name, file in matched.items() if file.kind == "text" and not matches_name(name, exclude)
    ]
    return {"exclude": exclude, "include": checked_patterns("--include", include, files, root)}


def begin_change(state: ThreadState, session: Session, options: type[Options], change: Change) -> Update:
    if state.result is None:
        raise InputError(f"This thread has no finished {state.result_key} to {change.action}.")
    if replaced := state.replaced:  # a new run was begun and left, so the change is to the one before it
        earlier = type(state).model_validate(dict(state) | replaced | {"replaced": None})
        return replaced | {"replaced": None} | begin_change(earlier, session, options, change)
    given = state.model_dump(mode="json", include=set(Settings.model_fields), exclude_none=True)
    run = state.run.model_copy(update=given | session.overrides)
    if change.action == "revise":
        check_change(load_document(state.result), change, has_model=Session(run, session.environment).model is not None)
    if change.action == "correct":
        add_correction(load_document(state.result), change)
    if change.action == "restore":
        check_version(state, session, change.to)
    check_run(run, session.environment, state.owner)
    for key in ("exclude", "include"):  # these count beside the change too, where they are easily put
        setattr(
            change, key, [*getattr(change, key), *(one for one in getattr(state, key) if one not in getattr(run, key))]
        )
    if change.action == "update":
        run = with_new_options(run, change, session.environment)
    elif change.exclude or change.include or change.depth:
        raise InputError(f"exclude, include and depth belong to an update, and not to {change.action}.")
    cleared = defaults(state, options) | defaults(state, Outcome) | {"change": None}
    fresh = {"chapters_written": replace_with([]), "work": None, "reworks": {}, "pools": {}, "out_dir": state.out_dir}
    if change.action == "retry":
        del fresh["reworks"]  # a revision that failed is still owed
    return cleared | fresh | {"run": run.dump(), "task": change.dump(), "changes": state.changes + 1}


def with_new_options(run: Run, change: Change, environment: Environment) -> Run:
    """Add an update's patterns to the thread's. To include what was struck, or excluded in those words, undoes that."""
    if change.depth and not isinstance(run, BookRun):
        raise InputError("Only a book's depth can be changed. For a deeper report, start a new thread.")
    new = patterns_for(run, [one for one in change.exclude if one not in run.exclude], change.include, environment)
    undone = with_paths(change.include, environment.root)
    options = {
        "exclude": list(dict.fromkeys([*(one for one in run.exclude if one not in undone), *new["exclude"]])),
        "include": list(dict.fromkeys([*run.include, *new["include"]])),
        "struck": {name: mark for name, mark in run.struck.items() if not matches_name(name, change.include)},
        "notes": run.notes if change.notes is None else change.notes,
    }
    return run.model_copy(update=options)
