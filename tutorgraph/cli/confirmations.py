"""Putting a graph's question to the user: in place, or as a file to edit and the commands that answer."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from tutorgraph.checkpoints.database import storage_errors
from tutorgraph.checkpoints.threads import Thread
from tutorgraph.cli.console import say, say_wrapped
from tutorgraph.errors import InputError
from tutorgraph.home import run_folder

Answer = dict[str, Any]
ACCEPT: Answer = {"action": "accept"}
CHOICES = "[a]ccept, [e]dit, give [f]eedback, [c]ancel, or decide [l]ater? "


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def checked(question: dict[str, Any], answer: Answer) -> Answer:
    from tutorgraph.state.answers import check_answer

    check_answer(question["kind"], answer)
    return answer


def edited(path: Path) -> Answer:
    from tutorgraph.sources.user_files import read_yaml

    return {"action": "edit", "value": read_yaml(path)}


def edit_file(thread: Thread) -> Path | None:
    """Each question has a file of its own, written once, so that edits in progress are never overwritten."""
    question = thread.question
    if thread.status != "waiting" or not question or question.get("value") is None:
        return None
    path = run_folder(thread.run_id) / f"{question['kind']}-{question['id'][:6]}.yaml"
    if not path.exists():
        from tutorgraph.cli.editable import as_yaml

        draft = path.with_suffix(f".{os.getpid()}")
        with storage_errors():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(as_yaml(question["kind"], question["value"]), encoding="utf-8")
            draft.replace(path)
    return path


def how_to_answer(thread: Thread) -> str:
    resume = f"  tutorgraph resume {thread.id}"
    if file := edit_file(thread):
        path = subprocess.list2cmdline([file]) if os.name == "nt" else shlex.quote(str(file))
        ways = ["--accept", '--feedback "what to change"', f"--edit {path}   # once you have edited that file"]
    else:
        ways = ['--feedback "your answer"', "--accept   # go on without answering"]
    return "\n".join(f"{resume} {way}" for way in [*ways, "--cancel"])


def ask_in_place(thread: Thread) -> Answer | None:
    """None leaves the thread waiting."""
    question = thread.question or {}
    say_wrapped(f"\n{question['summary']}\n")
    while True:
        try:
            answer = choose(file) if (file := edit_file(thread)) else clarify()
            return answer and checked(question, answer)
        except InputError as error:
            say(str(error))
        except EOFError:
            say("")
            return None


def prompt(text: str) -> str:
    say(text, end="")
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.strip()


def clarify() -> Answer:
    text = prompt("Your answer (Enter alone goes on without one): ")
    return {"action": "feedback", "text": text} if text else ACCEPT


def choose(file: Path) -> Answer | None:
    # Enter alone is no answer: one pressed while waiting would accept a plan that nobody has read.
    match prompt(CHOICES).lower():
        case "a" | "accept" | "y" | "yes":
            return ACCEPT
        case "e" | "edit":
            open_editor(file)
            return edited(file)
        case "f" | "feedback":
            return {"action": "feedback", "text": prompt("What should change? ")}
        case "c" | "cancel":
            return {"action": "cancel"}
        case "l" | "later" | "q":
            return None
    raise InputError("Type a, e, f, c or l, then Enter.")


def open_editor(file: Path) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        subprocess.run([*words, str(file)], stdout=sys.stderr, check=True)
    except subprocess.CalledProcessError as error:
        raise InputError(f"The editor ended with code {error.returncode}, so the edit was not used.") from None
    except (OSError, ValueError) as error:
        say(f"Cannot start {editor} ({error}); set EDITOR to your editor.")
        prompt(f"Edit {file} yourself, then press Enter. ")
