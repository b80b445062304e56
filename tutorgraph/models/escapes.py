r"""Models write LaTeX in JSON strings without doubling the backslash, and \frac or \theta then parses, wrongly."""

import re

STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.S)
ESCAPE = re.compile(
    r"(?P<pair>\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|(?P<unusable>\\u[dD][89a-fA-F]\w\w|\\u0000)"
    r"|\\u[0-9a-fA-F]{4}|\\(?P<word>[A-Za-z]+)|\\(?P<mark>.)|(?P<dollars>\$\$?)|(?P<control>[\x00-\x1f])",
    re.S | re.A,
)
# Commands that begin like a newline, tab or return. Nothing else is spelled like the first kind.
COMMAND = re.compile(
    r"nabla|n[lg]?eq(slant)?|not(in|ag)|nmid|nexists|n(su[bp]seteq|parallel|cong|less|gtr)|n[ew]arrow|natural"
    r"|n[lLrR](eft|ight)(right)?arrow|no(number|limits|indent|rmalsize)|new(line|command)"
    r"|theta|times|tau|tanh|tilde|t(frac|binom)|text(bf|it|rm|tt|sf|sc|style|color|normal|degree|su\w+)"
    r"|triangle\w*|therefore|thinspace|twoheadrightarrow"
    r"|rho|right(arrows?|left\w+|harpoon\w+|squigarrow)?|r(angle|floor|ceil|[vV]ert|brace|brack|times)"
)
MAYBE_COMMAND = re.compile(r"nu|ne|ni|neg|not|nsim|norm|to|top|tan|text|tag|tr|tt|tiny|rm|ref|rank|rule")
CONTROLS = {"\n": r"\n", "\t": r"\t"}


def mend_escapes(json_text: str) -> str:
    return STRING.sub(lambda string: mend_string(string[0]), json_text)


def mend_string(literal: str) -> str:
    if "\\" not in literal and literal.isprintable():
        return literal
    words = [found["word"] for found in ESCAPE.finditer(literal) if found["word"]]
    careless = any(map(is_command, words))
    careful = not careless and "\\\\" in literal
    one_line = all(word[0] != "n" or MAYBE_COMMAND.fullmatch(word) for word in words) and "\\n " not in literal
    in_formula = False

    def means_latex(found: re.Match[str]) -> bool:
        after = literal[found.end() : found.end() + 4]
        if careful or not MAYBE_COMMAND.fullmatch(found["word"]):
            return False
        if literal.endswith("$$", 0, found.start()) and "\\n$$" in literal:  # a display formula on lines of its own
            return False
        if in_formula or after.startswith("{"):
            return True
        # A bare formula, unless it reads as the next line of prose or code.
        return one_line and not re.match(r"[.)]\s|\.\w" if careless else r"[.)]\s|\.\w| [=a-z]..| =|[^\x00-~]", after)

    def mend(found: re.Match[str]) -> str:
        nonlocal in_formula
        if found["dollars"]:
            in_formula = not in_formula and "$" in literal[found.end() : found.end() + 2000]
        elif found["control"] or found["unusable"]:
            return CONTROLS.get(found[0], "")
        elif found["mark"] == "'":
            return "'"
        elif found["mark"] and found["mark"] not in '"\\/':
            in_formula = found["mark"] in "([" or (in_formula and found["mark"] not in ")]")
            return "\\\\" + CONTROLS.get(found["mark"], found["mark"])
        elif found["word"] and (is_command(found["word"]) or means_latex(found)):
            return "\\" + found[0]
        return found[0]

    return ESCAPE.sub(mend, literal)


def is_command(word: str) -> bool:
    """No one means a backspace or a form feed, and JSON has no other letters to escape."""
    return word[0] not in "nrt" or bool(COMMAND.fullmatch(word))
