"""TeX's macros and conditionals, written out.

Pandoc expands macros too, but it stops at much that TeX accepts, and it cannot be told which files it may open.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from tutorgraph.sources.parts import Unreadable

Tokens = list[str]
OVERLAY = r"<(?:[\d+.-]|(?:handout|beamer|presentation|article|all|alert)\b)[\w\s,+().|@:-]*>"
VERBATIM = (
    r"\\begin\{(verbatim|lstlisting|minted|Verbatim)\}.*?\\end\{\1\}"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]]*\])?)([^\w\s{\[])[^\n]*?\2"
)
TOKEN = re.compile(
    rf"{VERBATIM}|\\(?:url|href)\{{[^{{}}#\\]*\}}|%[^\n]*\n?[ \t]*|\\[A-Za-z@]+|\\.|#+\d|\s+|{OVERLAY}|[^\W_]+|.",
    re.DOTALL,
)
TESTS = {f"\\if{name}" for name in ("", "x", "num", "dim", "case", "odd", "mmode", "defined", "true", "false")}
# A definition that programs TeX itself sets a style, and would garble the text if it were half understood.
PROGRAMMING = re.compile(r"\\(?:(?!z@)\w*@\w+|expandafter(?!\\(?:end)?comment)|csname|futurelet|catcode)")
STRUCTURE = re.compile(r"\\(?:(?:sub)*section|chapter|maketitle|caption|label|ref|cite|footnote|par|\W)")
PARAGRAPH = "\n\n"
GROWTH = 50


@dataclass
class Macro:
    body: Tokens
    count: int = 0
    default: Tokens | None = None  # of the first argument, if that is optional
    delimiter: str = ""  # the command that ends its only argument


@dataclass
class Input:
    """Tokens that wait to be read, the next one last."""

    waiting: Tokens = field(default_factory=list)

    def peek(self) -> str:
        """Return the next token that is not a space, and leave both."""
        return next((token for token in reversed(self.waiting) if token.strip() or token == PARAGRAPH), "")

    def take(self) -> str:
        while self.waiting and self.waiting[-1].isspace():
            self.waiting.pop()
        return self.waiting.pop() if self.waiting else ""

    def until(self, *ends: str) -> Tokens:
        """Take the tokens before the first of these that is outside braces. That one is dropped."""
        tokens, depth = [], 0
        while self.waiting and ((token := self.waiting.pop()) not in ends or depth > 0):
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        return tokens

    def argument(self) -> Tokens:
        if self.peek() in ("}", PARAGRAPH):
            return []
        if (token := self.take()) == "{":
            return self.until("}")
        if token[1:] and token.isalnum():  # of a word, only its first letter
            self.waiting.append(token[1:])
            return [token[0]]
        return [token]

    def word(self) -> str:
        return "".join(self.argument()).strip()

    def skip(self, pattern: str) -> str:
        return self.take() if re.fullmatch(pattern, self.peek()) else ""

    def optional(self) -> Tokens | None:
        return self.until("]") if self.skip(r"\[") else None


def tokens_of(text: str) -> Tokens:
    """Cut text into tokens, without comments. A line end is a space, except after Chinese, where it joins."""
    tokens = []
    for found in TOKEN.finditer(text):
        if (token := found[0])[0] == "%":  # it takes its line's end with it, but an empty line after it still counts
            tokens += [PARAGRAPH] * text.startswith("\n", found.end())
        elif token.isspace():
            wrapped = "\n" in token and text[found.start() - 1] >= "\u3000"
            tokens.append(PARAGRAPH if token.count("\n") > 1 else "\n" if wrapped else " ")
        else:
            tokens.append(token)
    return tokens


def written(tokens: Tokens) -> str:
    pairs = zip(tokens, [*tokens[1:], ""], strict=False)
    return "".join(one + " " * (one[:1] == "\\" and one[-1].isalpha() and after[:1].isalpha()) for one, after in pairs)


class Expander:
    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.flags = {"true": True}
        self.allowance = 100_000  # tokens that macros may yet add
        # Each takes its own arguments, and returns tokens that are done with.
        self.commands: dict[str, Callable[[Input], Tokens | None]] = {
            **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\DeclareRobustCommand"), self.new_command),
            **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), self.new_environment),
            **dict.fromkeys(("\\def", "\\gdef", "\\edef"), self.plain_definition),
            "\\providecommand": partial(self.new_command, replace=False),
            "\\NewDocumentCommand": self.document_command,
            "\\DeclareSIUnit": self.new_unit,
            "\\DeclareMathOperator": self.new_operator,
            "\\let": self.let,
            "\\newif": self.new_flag,
            "\\setboolean": lambda rest: self.flags.update({rest.word(): rest.word() == "true"}),
            "\\ifthenelse": self.choose,
            "\\else": self.skip_branch,
            "\\fi": lambda rest: None,
        }

    def expand(self, tokens: Tokens) -> Tokens:
        rest, done = Input(tokens[::-1]), []
        while rest.waiting:
            if (token := rest.waiting.pop())[:1] != "\\":
                done.append(token)
            elif token in self.commands:
                done += self.commands[token](rest) or []
            elif token in self.macros:
                self.call(token, rest)
            elif is_conditional(token, rest, self.flags):
                if not self.holds(token, rest):
                    self.skip_branch(rest)
            else:
                done.append(token)
        return done

    def call(self, name: str, rest: Input) -> None:
        macro = self.macros[name]
        overlay = rest.skip(OVERLAY) if macro.count or name == "\\onslide" else ""
        unshown = not overlay if name == "\\invisible" else is_never_shown(overlay)
        if macro.count and name in ("\\vspace", "\\hspace", "\\paragraph", "\\resizebox"):
            rest.skip(r"\*")
        given = [] if macro.default is None else [macro.default if (first := rest.optional()) is None else first]
        while name in ("\\makebox", "\\framebox", "\\minipage", "\\parbox") and rest.optional() is not None:
            pass
        unshown |= is_never_shown(rest.skip(OVERLAY) if given else "")
        given += [rest.until(macro.delimiter)] if macro.delimiter else []
        given += [rest.argument() for _ in range(macro.count - len(given))]
        places = {f"#{number}": argument for number, argument in enumerate(given, 1)}
        body = [new for token in macro.body for new in places.get(token, [token.replace("##", "#", 1)])]
        self.push([] if unshown else body, rest)

    def push(self, tokens: Tokens, rest: Input) -> None:
        self.allowance -= len(tokens) + 1
        if self.allowance < 0:
            raise Unreadable("its macros expand past the limit; give the PDF instead")
        rest.waiting += reversed(tokens)

    def define(self, name: str, macro: Macro) -> None:
        fixed = STRUCTURE.fullmatch(name) or (name in ("\\todo", "\\frametitle") and name in self.macros)
        if not fixed and name not in macro.body and not PROGRAMMING.search("".join(macro.body)):
            self.macros[name] = macro

    def signature(self, rest: Input) -> tuple[str, Macro]:
        rest.skip(r"\*")
        name, count, default = rest.word(), "".join(rest.optional() or []).strip(), rest.optional()
        return name, Macro(rest.argument(), int(count[0]) if count.isdecimal() else 0, default)

    def new_command(self, rest: Input, *, replace: bool = True) -> None:
        name, macro = self.signature(rest)
        if replace or name not in self.macros:
            self.define(name, macro)

    def new_environment(self, rest: Input) -> None:
        (name, opening), closing = self.signature(rest), Macro(rest.argument())
        if not PROGRAMMING.search("".join(opening.body + closing.body)):
            self.define(f"\\{name}", opening)
            self.define(f"\\end{name}", closing)

    def plain_definition(self, rest: Input) -> None:
        name, pattern, body = rest.take(), "".join(rest.until("{")).strip(), rest.until("}")
        if re.fullmatch(r"(?:\[#1\])?(?:#\d)*", pattern):
            self.define(name, Macro(body, pattern.count("#"), [] if "[" in pattern else None))
        elif re.fullmatch(r"#1\\[A-Za-z]+", pattern):
            self.define(name, Macro(body, 1, delimiter=pattern[2:]))

    def document_command(self, rest: Input) -> None:
        name, kinds, body = rest.word(), re.fullmatch(r"(?:O\{(.*)\})?([m+ ]*)", rest.word()), rest.argument()
        if kinds:
            default = None if kinds[1] is None else tokens_of(kinds[1])
            self.define(name, Macro(body, kinds[2].count("m") + (default is not None), default))

    def new_unit(self, rest: Input) -> None:
        rest.optional()
        self.new_command(rest)

    def new_operator(self, rest: Input) -> None:
        star, (name, macro) = rest.skip(r"\*"), self.signature(rest)
        self.define(name, Macro(["\\operatorname", star, "{", *macro.body, "}"]))

    def let(self, rest: Input) -> None:
        name, _, other = rest.take(), rest.skip("="), rest.take()
        if other in ("\\iftrue", "\\iffalse"):
            self.flags[name[3:]] = other == "\\iftrue"
        elif other != "\\relax":
            # With the space, a later definition of the other name does not reach this one.
            self.define(name, self.macros.get(other, Macro([other if other in self.commands else other + " "])))

    def new_flag(self, rest: Input) -> None:
        self.flags[name := rest.take()[3:]] = False
        for value in ("true", "false"):
            self.define(f"\\{name}{value}", Macro(["\\setboolean", "{", name, "}", "{", value, "}"]))

    def holds(self, test: str, rest: Input) -> bool:
        """A test that only TeX could decide counts as false, so that nothing optional is shown."""
        if test == "\\ifdefined":
            return rest.take() in self.macros
        if test == "\\ifx":
            return self.macros.get(rest.take()) == self.macros.get(rest.take())
        if test == "\\ifnum":
            left, sign, right = self.expand(rest.argument()), rest.take(), self.expand(rest.argument())
            return sign == "=" and left == right
        return self.flags.get(test[3:], False)

    def pass_over(self, rest: Input) -> str:
        return rest.waiting.pop()

    def skip_branch(self, rest: Input) -> None:
        depth = 0
        while rest.waiting and ((token := self.pass_over(rest)) not in ("\\else", "\\fi") or depth):
            if token == "\\newif":
                rest.take()
            depth += (token not in self.macros and is_conditional(token, rest, self.flags)) - (token == "\\fi")

    def choose(self, rest: Input) -> None:
        test, yes, no = "".join(self.expand(rest.argument())).replace(" ", ""), rest.argument(), rest.argument()
        flag = re.fullmatch(r"\\boolean\{(\w+)\}", test)
        holds = self.flags.get(flag[1]) if flag else re.fullmatch(r"\\equal(\{.*\})\1|(\d+)=\2", test)
        self.push(yes if holds else no, rest)


def is_conditional(token: str, rest: Input, flags: dict[str, bool]) -> bool:
    """Whether a \\fi will close it. Packages name commands like this too, but those take arguments."""
    return token.startswith("\\if") and (
        token in TESTS or token[3:] in flags or (token != "\\iff" and rest.peek() != "{")
    )


def is_never_shown(overlay: str) -> bool:
    return re.search(r"[<|]\s*(?:(?:beamer|presentation|all):)?0\s*[>|]", overlay) is not None
