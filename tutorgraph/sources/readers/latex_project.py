"""A LaTeX project as one plain document: with its files in place, and without overlays or what is switched off."""

import re
from functools import partial
from importlib.resources import files
from pathlib import Path

from tutorgraph.sources.includes import linked_file
from tutorgraph.sources.limits import restart_watchdog
from tutorgraph.sources.parts import SourceFile, Unreadable
from tutorgraph.sources.readers.latex_macros import (
    GROWTH,
    OVERLAY,
    Expander,
    Input,
    Macro,
    Tokens,
    is_never_shown,
    tokens_of,
    written,
)
from tutorgraph.sources.readers.plain import included_text

STYLES = ("\\emph", "\\textit", "\\textbf", "\\textsl", "\\textrm", "\\textsf", "\\texttt", "\\underline")
BLOCK = re.compile(r"\\(?:item|par|begin\{(?!\w*matrix|array|cases|aligned)\w+\*?\})|\s*\n\s*\n\s*")
STATEMENTS = ("theorem", "lemma", "definition", "proposition", "corollary", "example", "remark", "exercise", "solution")
ONLY, END_ONLY = "\ue010", "\ue011"
OVERLAID = re.compile(f"{ONLY}([^{ONLY}{END_ONLY}]*){END_ONLY}(?=\\s*{ONLY}([^{ONLY}{END_ONLY}]*))")
ANSWERS = re.compile(r"(?i)sol|soln|solutions?|answers?")
MOST_INCLUDES = 5000


class Project(Expander):
    def __init__(self, upload: SourceFile) -> None:
        super().__init__()
        self.upload, self.charset, self.includes = upload, "", 0
        self.open_files: list[Path] = []
        self.environments: list[str] = []
        self.excluded: set[str] = set()
        self.wrappers: set[str] = set()  # environments that take their content as \BODY
        self.stated: dict[str, str] = {}  # the argument of \title and the like
        self.theorems: dict[str, str] = {}
        self.commands |= {name: partial(self.style, name) for name in STYLES}
        self.commands |= {
            name: partial(self.state, name) for name in ("\\title", "\\author", "\\date", "\\graphicspath")
        }
        self.commands |= {
            "\\begin": self.begin,
            "\\end": self.end,
            "\\item": self.item,
            "\\only": self.only,
            "\\NewEnviron": self.new_wrapper,
            "\\RenewEnviron": self.new_wrapper,
            "\\hideenvironment": self.hide_environment,
            "\\setbox": lambda rest: self.hide_environment(rest) if "\\bgroup" in rest.waiting[-6:] else ["\\setbox"],
            "\\makecell": self.cell,
            "\\cmidrule": self.partial_rule,
            "\\CorrectChoice": self.correct_choice,
            "\\newtheorem": self.new_theorem,
            "\\excludecomment": lambda rest: self.excluded.add(rest.word()),
            "\\includecomment": lambda rest: self.excluded.discard(rest.word()),
            "\\endinput": lambda rest: rest.waiting.clear(),
            "\\input": lambda rest: [*self.file(self.located(rest)), " "],
            "\\lstinputlisting": self.listing,
            **dict.fromkeys(("\\usepackage", "\\RequirePackage"), partial(self.load, ".sty")),
            **dict.fromkeys(("\\documentclass", "\\LoadClass"), partial(self.load, ".cls")),
        }
        self.read(files(__package__).joinpath("latex_packages.tex").read_text(encoding="utf-8"))
        if upload.notes:
            self.read(r"\newcommand\note[2][]{\footnote{#2}}")

    def body(self, text: str) -> str:
        text = OVERLAID.sub(unless_repeated, written(self.read(text)))
        # A preface has no number, and must not shift those of the theorems.
        front, mark, main = text.rpartition("\\mainmatter")
        text = front.replace("\\chapter{", "\\chapter*{") + mark + main
        return re.sub(f"[{ONLY}{END_ONLY}]", "", text)

    def preamble(self) -> str:
        theorems = {name: f"{{{name.capitalize()}}}" for name in STATEMENTS} | self.theorems
        lines = [f"\\newtheorem{{{name}}}{title}" for name, title in theorems.items()]
        return "\n".join(lines + [f"{name}{{{text}}}" for name, text in self.stated.items()])

    def read(self, text: str) -> Tokens:
        """Return a file's tokens, expanded. Of a whole document they are those of its body."""
        self.allowance += GROWTH * len(text)
        done = self.expand(tokens_of(text))
        return done[done.index("\\begin{document}") + 1 :] if "\\begin{document}" in done else done

    def file(self, address: str) -> Tokens:
        found = included_text(address, self.upload, self.charset)
        if not found or found[0] in self.open_files:
            return []
        self.includes += 1
        if self.includes > MOST_INCLUDES:
            raise Unreadable(f"it includes files more than {MOST_INCLUDES:,} times; split it")
        self.open_files.append(found[0])
        restart_watchdog(len(found[1]))
        done = self.read(found[1])
        self.open_files.pop()
        return done

    def located(self, rest: Input) -> str:
        """Take the name of a file to input, and return its address."""
        given = rest.argument() if rest.peek() == "{" else [rest.take(), *rest.until(" ", "\n", "\n\n")]
        name = "".join(self.expand(given)).strip('" ')
        names = [name, f"{name}.tex"] if Path(name).suffix else [f"{name}.tex", name]
        # The import and subfiles packages also look beside the file that is being read.
        names += [str(path.parent / one) for path in self.open_files[-1:] for one in names]
        return next((one for one in names if linked_file(one, self.upload)), names[0])

    def pass_over(self, rest: Input) -> str:
        """A file that is named in a hidden part is linked all the same, so that it is no source of its own."""
        if (token := rest.waiting.pop()) in ("\\input", "\\include", "\\subfile"):
            self.located(Input(rest.waiting[-100:]))
        return token

    def load(self, suffix: str, rest: Input) -> None:
        options, names = re.findall(r"[\w-]+", "".join(rest.optional() or [])), re.findall(r"[^\s,]+", rest.word())
        if names == ["inputenc"] and options:
            self.charset = options[-1]
        if names == ["beamer"] or (names == ["exam"] and "answers" in options):
            self.flags["printanswers"] = True  # in Beamer a solution is a block like any other
        for name in names:
            if linked_file(name + suffix, self.upload):
                self.file(name + suffix)

    def listing(self, rest: Input) -> Tokens:
        options = dict(re.findall(r"(\w+) *= *(\w+)", "".join(rest.optional() or [])))
        found = included_text("".join(self.expand(rest.argument())), self.upload)
        first, last = (
            int(options[key]) if options.get(key, "").isdecimal() else 0 for key in ("firstline", "lastline")
        )
        lines = found[1].split("\n")[max(first - 1, 0) : last or None] if found else []
        return [
            "\n".join(
                [f"\\begin{{lstlisting}}[language={options.get('language', 'text')}]", *lines, "\\end{lstlisting}"]
            )
        ]

    def state(self, name: str, rest: Input) -> None:
        rest.optional()
        text = written(self.expand(rest.argument())).replace("\\today", "")
        self.stated[name] = f"{self.stated[name]} \\and {text}" if name == "\\author" and name in self.stated else text

    def new_theorem(self, rest: Input) -> None:
        _, name, counter, title, parent = (
            rest.skip(r"\*"),
            rest.word(),
            rest.optional(),
            rest.argument(),
            rest.optional(),
        )
        shared, within = (f"[{written(option)}]" if option else "" for option in (counter, parent))
        self.theorems[name] = f"{shared}{{{written(self.expand(title))}}}{within}"

    def begin(self, rest: Input) -> Tokens:
        name, overlay = rest.word(), rest.skip(OVERLAY)
        defined = f"\\end{name}" in self.macros and f"\\{name}" in self.macros
        unprinted = ANSWERS.fullmatch(name) and not (defined or name in self.theorems or self.flags["printanswers"])
        if name.rstrip("*") in self.excluded or unprinted or is_never_shown(overlay):
            self.skip_environment(name, rest)
            return []
        self.environments.append(name)
        if name in self.wrappers:
            given = [token for _ in range(self.macros[f"\\{name}"].count) for token in ("{", *rest.argument(), "}")]
            self.macros["\\BODY"] = Macro(self.skip_environment(name, rest))
            self.push(["\\end", "{", name, "}"], rest)
            self.push(given, rest)
        if name == "frame":
            while rest.optional() is not None or rest.skip(OVERLAY):
                pass
            titles = [
                [command, "{", *rest.argument(), "}"]
                for command in ("\\frametitle", "\\framesubtitle")
                if rest.peek() == "{"
            ]
            self.push([token for title in titles for token in title], rest)
            return ["\n\n"]
        if defined:
            self.call(f"\\{name}", rest)
            return []
        if name in ("itemize", "enumerate", "description"):
            rest.optional()
        elif name in ("tabular", "longtable"):
            rest.optional()
            return [f"\\begin{{{name}}}", "{", plain_columns(rest.word()), "}"]
        elif name in STATEMENTS or name in self.theorems:
            title = rest.optional()
            if re.match(r"\{\w+:[\w-]+\}", "".join(rest.waiting[:-20:-1])):  # boxed theorems take a label so
                rest.waiting.append("\\label")
            self.push(["[", *title, "]"] if title else [], rest)
        return [f"\\begin{{{name}}}"]

    def skip_environment(self, name: str, rest: Input) -> Tokens:
        """Take the rest of an environment, and return it without its end."""
        skipped: Tokens = []
        while rest.waiting:
            if (token := self.pass_over(rest)) == "\\end" and Input(rest.waiting[-20:]).word() == name:
                rest.word()
                break
            skipped.append(token)
        return skipped

    def hide_environment(self, rest: Input) -> None:
        """An author's own environment has begun a comment, or a box that is never shown."""
        if rest.peek() == "{":
            rest.argument()
        elif self.environments and f"\\end{self.environments[-1]}" in self.macros:
            self.skip_environment(self.environments.pop(), rest)

    def new_wrapper(self, rest: Input) -> None:
        name, macro = self.signature(rest)
        self.macros |= {f"\\{name}": macro, f"\\end{name}": Macro(rest.optional() or [])}
        self.wrappers.add(name)

    def cell(self, rest: Input) -> Tokens:
        rest.optional()
        return [" " if token == "\\\\" else token for token in self.expand(rest.argument())]

    def partial_rule(self, rest: Input) -> None:
        rest.until("{")
        rest.until("}")

    def end(self, rest: Input) -> Tokens:
        name, self.environments = rest.word(), self.environments[:-1]
        if name == "document":
            rest.waiting.clear()
        elif f"\\end{name}" in self.macros and f"\\{name}" in self.macros:
            self.call(f"\\end{name}", rest)
        elif name != "frame":
            return [f"\\end{{{name}}}"]
        return ["\n\n"] if name == "frame" else []

    def item(self, rest: Input) -> Tokens:
        _, label, _ = rest.skip(OVERLAY), self.expand(rest.optional() or []), rest.skip(OVERLAY)
        if self.environments[-1:] == ["description"]:
            return ["\\item", "[", *label, "]"]
        # Pandoc drops a label. One that is only a bullet or a letter is not missed.
        return ["\\item", " ", *([] if re.fullmatch(r"\W*(?:\\\w+|[a-z]|\d+)?\W*", written(label)) else label), " "]

    def correct_choice(self, rest: Input) -> None:
        text = rest.argument() if rest.peek() == "{" else []
        while not text or rest.peek() not in ("\\choice", "\\CorrectChoice", "\\correctchoice", "\\end", ""):
            text.append(rest.waiting.pop() if rest.waiting else " ")
        self.push(["\\item", "\\emph" if self.flags["printanswers"] else " ", "{", *text, "}"], rest)

    def only(self, rest: Input) -> Tokens:
        before, text, after = rest.skip(OVERLAY), rest.argument(), rest.skip(OVERLAY)
        return [] if is_never_shown(before + after) else [ONLY, *self.expand(text), END_ONLY]

    def style(self, name: str, rest: Input) -> Tokens:
        """Pandoc stops at a style that spans paragraphs or items."""
        rest.skip(OVERLAY)
        text = self.expand(rest.argument())
        return text if any(map(BLOCK.fullmatch, text)) else [name, "{", *text, "}"]


def unless_repeated(overlay: re.Match[str]) -> str:
    """An overlay that the next one repeats, perhaps in colour or with more, is given once."""
    first, second = (re.sub(r"\\(?:emph|text\w+|underline)|[\s{}]", "", text) for text in overlay.groups())
    return "" if first in second else overlay[1] + " "


def plain_columns(columns: str) -> str:
    """Pandoc does not see a table that has columns of a package's or the author's own types."""
    columns = re.sub(r"\*\{(\d\d?)\}\{((?:[^{}]|\{[^{}]*\})*)\}", lambda many: many[2] * int(many[1]), columns)
    return "l" * len(re.findall("[A-Za-z]", re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}|\[.*?\]", "", columns)))
