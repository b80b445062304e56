"""A LaTeX document's own macros, written out so that each formula stands alone."""

import re

from tutorgraph.sources.parts import Unreadable

GROUP = r"\{((?:\\.|[^{}\\])*+)\}"
for _ in range(5):  # braces six deep
    GROUP = GROUP.replace(r"[^{}\\])*+", r"[^{}\\]|\{(?:\\.|[^{}\\])*+\})*+")
DEFINITION = re.compile(
    r"\\(?:(?:(?:re)?new|provide)command|(DeclareMathOperator)|def)\*?\s*\{?\\([A-Za-z]+)\}?"
    rf"\s*(?:\[(\d)\]|(?:#(\d))*)\s*{GROUP}",
    re.DOTALL,
)
ARGUMENT = re.compile(rf"\s*(?:{GROUP}|(\\[A-Za-z]+|\S))", re.DOTALL)
ROUNDS = 6  # macros that use macros
GROWTH = 20


def expanded(text: str) -> str:
    macros = {
        name: (int(count or last or 0), rf"\operatorname{{{body}}}" if operator else body)
        for operator, name, count, last, body in DEFINITION.findall(text)
        if not re.search(rf"\\{name}(?![A-Za-z])|@", body)
    }
    text = DEFINITION.sub("", text)
    limit = GROWTH * len(text) + 100_000
    for _ in range(ROUNDS if macros else 0):
        text = expanded_once(text, macros, limit)
    return text


def expanded_once(text: str, macros: dict[str, tuple[int, str]], limit: int) -> str:
    done, position, size = [], 0, 0
    for use in re.finditer(r"\\([A-Za-z]+|.)", text):
        if use[1] not in macros or use.start() < position:
            continue
        (count, body), end = macros[use[1]], use.end()
        for number in range(1, count + 1):
            if argument := ARGUMENT.match(text, end):
                body, end = body.replace(f"#{number}", argument[1] or argument[2] or ""), argument.end()
        if (size := size + len(body)) > limit:
            raise Unreadable("its macros expand past the limit; give the PDF instead")
        joins_letter = re.search(r"\\[A-Za-z]+$", body) and text[end : end + 1].isalpha()
        done += [text[position : use.start()], body, " " if joins_letter else ""]
        position = end
    return "".join(done) + text[position:]
