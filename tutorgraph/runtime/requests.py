"""Taking in a request, which is a new run, a change to a finished one, or an answer typed in a chat."""

import glob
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
from tutorgraph.render.works import read_style
from tutorgraph.retrieval.kb import sorted_files
from tutorgraph.runtime.environment import Environment, is_url, operator_root
from tutorgraph.runtime.history import check_version
from tutorgraph.runtime.session import Session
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


def continued(state: ThreadState, session: Session, options: type[Options], request: str) -> Update | None:
    """Return what a request does to the thread's present run, or None if it starts a new one."""
    if state.change:
        return begin_change(state, session, options, state.change)
    typed = typed_answer(state, session, getattr(state, request))
    return {"typed": typed} if typed else None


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
    if style := chosen["citation_style"]:
        chosen["citation_style"] = str(environment.path(style)) if style.lower().endswith(".csl") else style
        read_style(chosen["citation_style"])
    chosen["run_id"] = (environment.root is None and chosen["run_id"]) or uuid.uuid4().hex
    language = (chosen["language"] or "").strip().lower().replace("_", "-")
    if language and not LANGUAGE_CODE.fullmatch(language):
        raise InputError(f"'{chosen['language']}' is not a language code. Use one such as en, zh or de.")
    chosen["language"] = language or detect_language(chosen[request]) or ""
    owner = state.owner or chosen["run_id"]
    check_run(Run.model_validate(chosen), environment, owner)
    if not environment.retrievers:  # whose documents have no names yet
        chosen |= patterns_for(Run.model_validate(chosen), chosen["exclude"], chosen["include"], environment)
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
