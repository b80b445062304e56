"""The step that sorts and indexes the sources, in both graphs."""

import glob
import os
from pathlib import Path

from tutorgraph.errors import InputError
from tutorgraph.retrieval.account import check_most_is_read, failure_lines, skipped_files, sorting_lines
from tutorgraph.retrieval.kb import describe_kb, refresh_kb, sorted_files
from tutorgraph.runtime.environment import is_url
from tutorgraph.runtime.session import Session, phase, warn
from tutorgraph.sources.formats import SUFFIXES
from tutorgraph.sources.selection import select, with_paths
from tutorgraph.state.threads import ThreadState, Update
from tutorgraph.updates.struck import follow_struck, struck_lines


def index(state: ThreadState, session: Session) -> Update:
    """Read what is new in the sources."""
    phase("index")
    run, environment = session.run, session.environment
    # A link among a knowledge base's files may lead anywhere, so only a trusted caller has them read again.
    stale = run.kb if state.task and environment.root is None else []
    local = [source for source in run.sources if not is_url(source)]
    missing = [source for source in local if state.task and not environment.path(source).exists()]
    if len(missing) == len(run.sources) and not run.kb:
        missing = []  # all were moved, or their drive is away: that is refused
    for source in missing:
        warn(f"{source} is no longer there, so it counts as deleted.")
    accounts = [session.read_sources(missing), *map(refresh_kb, stale)]
    files = [file for path in [session.index, *map(environment.kb, run.kb)] for file in sorted_files(path)]
    if not state.task:  # an update has its own guard against losing chapters
        check_most_is_read(sorted_files(session.index), files)
    skipped, struck = skipped_files(files), follow_struck(run.struck, state.known, session.library)
    sorting = sorting_lines(skipped) + struck_lines(struck)
    for message in [*failure_lines(skipped), *(note for account in accounts for note in account.notes), *sorting]:
        warn(message)
    if (run.sources or run.kb) and not session.library.sources():
        reasons = "; ".join(f"{item.source}: {item.reason}" for item in skipped[:5])
        reasons = reasons or "there is no document of a known format there, or all are excluded"
        raise InputError(f"No file could be read in {', '.join([*run.sources, *run.kb])}: {reasons}")
    selection = select(files, (), (), (), None)
    for pattern in run.exclude if state.task and not environment.retrievers else []:
        if not any(selection.matches(file.place, with_paths([pattern], environment.root)) for file in files):
            warn(f"--exclude '{pattern}' no longer matches a file. If that was renamed, exclude it by its new name.")
    given = [*local, *(path for name in run.kb for path in describe_kb(name)["paths"] if not is_url(path))]
    in_use = {
        str(folder) for file in files if file.kind == "text" for folder in (Path(file.place), *Path(file.place).parents)
    }
    empty = [
        path for path in given if os.path.realpath(path) not in in_use and Path(path).suffix.lower() not in SUFFIXES
    ]
    # A knowledge base from before files were sorted still holds its staff material.
    held = [glob.escape(file.name) for file in files if file.kind == "staff" and not file.top]
    settled = {"struck": struck, "exclude": list(dict.fromkeys([*run.exclude, *held]))}
    return {
        "run": state.run.dump() | settled,
        "sorting": sorting,
        "empty_folders": {path: state.empty_folders.get(path, not state.task) for path in empty},
    }
