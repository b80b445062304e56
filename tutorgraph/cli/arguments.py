"""Every command and option. Values are checked where they are used, by the same rules as in Python and Studio."""

import argparse
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, NoReturn

from tutorgraph.cli import kb
from tutorgraph.cli.console import Result
from tutorgraph.errors import InputError

ABOUT = "Turn a folder into a cited textbook, or a question into a cited report. A run can always be resumed."
EXIT_CODES = (
    "Exit codes: 0 complete, 1 failed or cancelled, 2 bad input, 3 waiting for an answer, 4 paused, 5 partial. "
    "`tutorgraph COMMAND --help` lists a command's options."
)
STYLE_HELP = "apa, ieee, chicago, mla, harvard, vancouver, nature, acm, gb-t-7714 or a .csl file"
JSON_HELP = "print one JSON value, and ask nothing"


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")

    def print_help(self, file: Any = None) -> None:
        raise Printed(self.format_help().rstrip())


class Printed(Exception):
    """The command line asks for this text alone."""


def parse(words: list[str]) -> argparse.Namespace:
    for word in words:
        check_text(word)
    parser = Parser(prog="tutorgraph", description=ABOUT, epilog=EXIT_CODES)
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--json", action="store_true", help=JSON_HELP)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    add_commands(commands)
    try:
        # Only these take an optional positional, which argparse would not look for after an option.
        if words and words[0] in ("book", "revise") and "--" not in words:
            arguments: argparse.Namespace = commands.choices[words[0]].parse_intermixed_args(words[1:])
            return arguments
        arguments = parser.parse_args(words)
    except Printed as printed:
        return printing(str(printed))
    if arguments.version:
        return printing("tutorgraph " + import_module("importlib.metadata").version("tutorgraph"))
    return arguments if "handler" in arguments else printing(parser.format_help().rstrip(), exit_code=2)


def check_text(text: str) -> str:
    """Python passes on bytes that it cannot decode as half characters, which could be neither stored nor sent."""
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"{text!a} is not valid text in this system's encoding. Retype it, or rename that file.")
    return text


def printing(text: str, exit_code: int = 0) -> argparse.Namespace:
    return argparse.Namespace(handler=lambda _: (text, text, exit_code))


def lazily(module: str, function: str) -> Callable[[argparse.Namespace], Result]:
    return lambda arguments: getattr(import_module(f"tutorgraph.cli.{module}"), function)(arguments)


def add_commands(commands: Any) -> None:
    def command(name: str, module: str, summary: str, *, on_thread: bool = True) -> Any:
        parser = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        parser.set_defaults(handler=lazily(module, name))
        parser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help=JSON_HELP)
        if on_thread:
            parser.add_argument("thread", metavar="THREAD", help="its id, as `tutorgraph runs` lists it")
        return parser

    add_book(command("book", "starting", "make a textbook from files, folders or URLs", on_thread=False))
    add_research(command("research", "starting", "answer a question with a cited report", on_thread=False))
    add_resume(command("resume", "resuming", "answer a confirmation, go on after a stop, or retry the gaps"))
    command("runs", "listing", "list the threads", on_thread=False)
    add_show(command("show", "listing", "show a thread's chapters, blocks, gaps, versions, warnings and usage"))
    command("delete", "listing", "forget a thread, leaving its output folder")
    add_read(command("read", "reading", "print the Markdown that files give as evidence", on_thread=False))
    kb.add_arguments(commands.add_parser("kb", help="keep and search knowledge bases"))
    add_export(command("export", "exporting", "write a book or report in another format", on_thread=False))
    add_update(command("update", "resuming", "read the sources again and rewrite only what they change"))
    add_revise(command("revise", "resuming", "rewrite, rename, move or delete a part"))
    add_correct(command("correct", "resuming", "correct a source's title, authors or year"))
    add_restore(command("restore", "resuming", "bring back an earlier version"))
    add_doctor(command("doctor", "doctor", "check the model, storage, search, sandbox and extras", on_thread=False))


def add_book(parser: Parser) -> None:
    add = parser.add_argument
    add("sources", nargs="*", metavar="PATH", help="files, folders or URLs to read")
    add("--about", metavar="TEXT", help="what the book should teach, and to whom")
    add("--chapters", type=int, metavar="N", help="how many chapters")
    add("--depth", choices=["brief", "standard", "deep"], help="how long the sections are (standard)")
    add("--spine", metavar="FILE", help="your own chapter list, in YAML or JSON; skips the planning")
    add("--planner", choices=["model", "template"], help="what chooses each chapter's blocks (model)")
    add("--max-rounds", type=int, metavar="N", help="rounds of planning, the draft included (2)")
    add("--max-queries", type=int, metavar="N", help="searches that explore the sources (8)")
    add("--chunks-per-query", type=int, metavar="N", help="passages from each of those searches (4)")
    add_run_options(parser)


def add_research(parser: Parser) -> None:
    add = parser.add_argument
    tools = "rag, web_search, paper_search or code_execution; repeatable (your sources or, with none, web and papers)"
    add("question", metavar="QUESTION", help="what to find out")
    add("--source", dest="sources", action="append", metavar="PATH", help="a file, folder or URL; repeatable")
    add("--tool", dest="tools", action="append", metavar="NAME", help=tools)
    add("--outline", metavar="FILE", help="your own list of {title, overview}; skips the planning")
    add("--mode", choices=["notes", "report", "comparison", "learning_path"], help="the form of the result (report)")
    add("--depth", choices=["quick", "standard", "deep", "manual"], help="how far to search (standard)")
    add("--parallel", type=int, metavar="N", help="topics researched at once")
    add("--since", type=int, metavar="YEAR", help="papers from this year on")
    add("--config-json", metavar="JSON", help="mode, depth, manual_subtopics, manual_max_iterations, confirmed_outline")
    add_run_options(parser)


def add_resume(parser: Parser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--accept", action="store_true", help="accept what is proposed, or skip a clarification")
    add("--feedback", metavar="TEXT", help="say what to change, or answer a clarification")
    add("--edit", metavar="FILE", help="use your edited copy of the file that the run named")
    add("--cancel", action="store_true", help="cancel at this confirmation")
    add_settings(parser)


def add_update(parser: Parser) -> None:
    parser.add_argument("--depth", choices=["brief", "standard", "deep"], help="write the book again at this depth")
    add_reading_options(parser)
    add_settings(parser)


def add_restore(parser: Parser) -> None:
    parser.add_argument("--to", type=int, metavar="N", help="as `tutorgraph show` numbers it (the one before)")
    add_settings(parser)


def add_show(parser: Parser) -> None:
    parser.add_argument("--chapter", type=int, metavar="N", help="the chapter of --block")
    parser.add_argument("--block", type=int, metavar="N", help="print only this block, to edit for `revise --text`")


def add_revise(parser: Parser) -> None:
    add = parser.add_argument
    add("instruction", nargs="?", metavar="INSTRUCTION", help="what the model should change")
    add("--chapter", type=int, required=True, metavar="N", help="as `tutorgraph show` numbers it")
    add("--block", type=int, metavar="N", help="one block of that chapter")
    add("--text", metavar="FILE", help="your own Markdown for that block, or the YAML that `show --block` prints")
    add("--title", metavar="TEXT", help="a new title for the block or, with no --block, the chapter")
    add("--move-to", type=int, metavar="N", help="the block's final place in its chapter, from 1")
    add("--delete", action="store_true", help="remove the block; `restore` brings it back")
    add_settings(parser)


def add_correct(parser: Parser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="the file or URL, as it is cited")
    add("--title", metavar="TEXT", help="its title")
    add("--author", dest="authors", action="append", metavar="NAME", help="repeatable; {braces} keep a name whole")
    add("--year", type=int, metavar="YEAR", help="when it was published")
    add_settings(parser)


def add_export(parser: Parser) -> None:
    add = parser.add_argument
    add("thread", metavar="THREAD_OR_JSON", help="a thread's id, or a book.json or report.json")
    formats = ["html", "markdown", "pdf", "epub", "docx", "anki", "bibtex", "qti", "moodle"]
    parser.add_argument("--format", required=True, choices=formats, help="pdf, epub and docx need the export extra")
    parser.add_argument("--out", required=True, metavar="PATH", help="the file to write; for html, the folder")
    add("--citation-style", metavar="STYLE", help=f"{STYLE_HELP} (the document's own)")
    for name in ("author", "course", "term"):
        add(f"--{name}", default="", metavar="TEXT", help=f"the {name}, for the front page")
    add("--cover", metavar="IMAGE", help="a picture for the front page")
    add("--paper", type=str.lower, choices=["a4", "letter"], default="a4", help="for pdf and docx (a4)")
    add("--copy", choices=["student", "teacher"], help="a student's has no answers anywhere")


def add_doctor(parser: Parser) -> None:
    parser.add_argument("--online", action="store_true", help="also send one search to each service in use")
    add_model(parser)


def add_read(parser: Parser) -> None:
    parser.add_argument("sources", nargs="+", metavar="PATH", help="files, folders or URLs to read")
    add_reading_options(parser)


def add_reading_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--exclude", action="append", metavar="GLOB", help="files to leave out; repeatable")
    add("--include", action="append", metavar="GLOB", help="files to use although they are held back; repeatable")
    add("--notes", action="store_const", const=True, help="read speaker notes too")


def add_run_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--kb", action="append", metavar="NAME", help="a knowledge base to use; repeatable")
    add_reading_options(parser)
    add("--no-pictures", dest="pictures", action="store_const", const=False, help="leave out the sources' pictures")
    add("--originals", action="store_const", const=True, help="publish the cited PDFs too, whole, and link to them")
    add("--thread", metavar="ID", help="a name to resume by (made up)")
    add("--out", metavar="DIR", help="where to write (a new folder here, named after the title)")
    add("--language", metavar="CODE", help="such as en or zh (that of the request, else of the sources)")
    add("--citation-style", metavar="STYLE", help=f"{STYLE_HELP} (apa)")
    add("--prompts", metavar="DIR", help="a folder of prompts that replace the built-in ones")
    add_settings(parser)


def add_settings(parser: Parser) -> None:
    group = parser.add_argument_group("settings, which the thread remembers")
    add = group.add_argument
    add("--yes", action="store_const", const=True, help="accept every confirmation but a large removal")
    add("--ask", dest="yes", action="store_const", const=False, help="undo an earlier --yes")
    add_model(group)
    add("--judge-model", metavar="NAME", help="a cheaper model on that server, to check claims")
    add("--reasoning", metavar="LEVEL", help="none, minimal, low, medium, high, xhigh or max (by task)")
    add("--concurrency", type=int, metavar="N", help="the most model calls at once (as many as the server bears)")
    add("--max-tokens", type=int, metavar="N", help="pause before the thread uses more tokens than this")
    add("--max-cost", type=float, metavar="USD", help="pause before the thread costs more than this")


def add_model(parser: Any) -> None:
    parser.add_argument("--model", metavar="NAME", help="(TUTORGRAPH_MODEL); none is called unless one is named")
    parser.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server (OPENAI_BASE_URL)")
