r"""Models write LaTeX in JSON strings without doubling the backslash, and \frac or \theta then parses, wrongly."""

import re

from tutorgraph.text.prose import verbatim_spans

STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.S)
ESCAPE = re.compile(
    r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(?P<unusable>\\u[dD][89a-fA-F]\w\w|\\u0000|[\x00-\x1f])"
    r"|\\u[0-9a-fA-F]{4}|\\(?P<word>[A-Za-z]+)|\\(?P<mark>.)",
    re.S | re.A,
)
# Commands that begin like a newline, tab or return. No line of prose or code begins like the rest of the first kind.
COMMAND = re.compile(
    r"nabla|n[lg]eq(slant)?|not(in|ag)|n(su[bp]seteq|cong|gtr)|n[ew]arrow|natural"
    r"|n[lLrR](eft|ight)(right)?arrow|no(number|limits|indent|rmalsize)|new(line|command)"
    r"|theta|times|tau|tanh|tilde|t(frac|binom)|text(bf|it|rm|tt|sf|sc|style|color|normal|degree|su\w+)"
    r"|triangle\w*|therefore|thinspace|twoheadrightarrow"
    r"|rho|right(arrows?|left\w+|harpoon\w+|squigarrow)?|r(angle|floor|ceil|[vV]ert|brace|brack|times)"
)
MAYBE_COMMAND = re.compile(
    r"n(u|eq?|i|eg|ot|sim|orm|mid|exists|less|parallel)|t(op?|an|ext|ag|r|t|iny)|r(m|ef|ank|ule)"
)
# What follows a command in a formula that has no dollar signs: an argument, a script, or a lone symbol.
FORMULA_GOES_ON = re.compile(r'["{^/]|_[{\d]|\\[^nt"]| (?:\\[^nt"]|-?\d+"|[A-Za-z0](?:["^_(]| ?[-+=\\]))')
CONTROLS = {"\n": r"\n", "\t": r"\t"}


def repair_escapes(json_text: str) -> str:
    def repair(string: re.Match[str]) -> str:
        is_listing = json_text[max(0, string.start() - 20) : string.start()].rstrip(": \n").endswith('"code"')
        return repair_string(string[0], is_listing)

    return STRING.sub(repair, json_text)


def as_markdown(literal: str) -> str:
    """Return the string as Markdown of the same length, in which only the certain newlines are newlines."""

    def decode(found: re.Match[str]) -> str:
        word = found["word"] or ""
        if word.startswith("n") and not is_command(word) and not MAYBE_COMMAND.fullmatch(word):
            return f" \n{word[1:]}"
        return " \\" if found["mark"] == "\\" else found[0]

    return f" {ESCAPE.sub(decode, literal[1:-1])} "


def repair_string(literal: str, is_listing: bool) -> str:
    if "\\" not in literal and literal.isprintable():
        return literal
    careless = any(is_command(found["word"]) for found in ESCAPE.finditer(literal) if found["word"])
    careful = not careless and "\\\\" in literal
    spans = () if is_listing else verbatim_spans(as_markdown(literal))

    def means_latex(found: re.Match[str]) -> bool:
        word = found["word"]
        span = next((span for span in spans if span.start <= found.start() < span.end), None)
        if is_listing or (span and not span.kind.startswith("math")):
            return word[0] not in "nrt"  # in code, a newline or a tab is just that
        if is_command(word) or not MAYBE_COMMAND.fullmatch(word):
            return is_command(word)
        if span:
            # Only a display formula has lines, and then it closes on a line of its own.
            opens_line = found.start() == span.start + 2 and literal.endswith("\\n$$", span.start, span.end)
            return not (literal.startswith("$$", span.start) and (careful or opens_line))
        return not careful and (found.start() == 1 or bool(FORMULA_GOES_ON.match(literal, found.end())))

    def repair(found: re.Match[str]) -> str:
        if found["unusable"]:
            return CONTROLS.get(found[0], "")
        if found["mark"] == "'":
            return "'"
        if found["mark"] and found["mark"] not in '"\\/':
            return "\\\\" + CONTROLS.get(found["mark"], found["mark"])
        if found["word"] and means_latex(found):
            return "\\" + found[0]
        return found[0]

    return ESCAPE.sub(repair, literal)


def is_command(word: str) -> bool:
    """No one means a backspace or a form feed, and JSON has no other letters to escape."""
    return word[0] not in "nrt" or bool(COMMAND.fullmatch(word))
