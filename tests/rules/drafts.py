"""Markdown whose code and formulas look like everything that a filter might want to change."""

INLINE = [
    '`r"[^0-9]"`',
    "`grid[P1]`",
    "`DataFrame`",
    "``a ` [P1, 2]``",
    "`http://localhost:8000/[3].`",
    "$spot-price$",
    "$x[3].y$",
    r"$\frac{a_1}{b}<c$",
    r"$f(P1) \ne 2$",
]
BLOCKS = [
    '```python\n# Sources\n# a\n# b\n\n\n\npattern = r"[^0-9]"  \nprint(row[P1], "(P1).")\n```',
    "~~~\n## References\n[^1]: https://invented.org/x\nThe same line again. And again.\n~~~",
    "````markdown\n```\nI cannot help with that. Let me know if\n```\n````",
    "$$\n\\begin{aligned}\na &= b. A \\\\\nc &= d[3].\n\\end{aligned}\n$$",
]
VERBATIM = INLINE + BLOCKS


def hostile_markdown(random):
    """Returns the text, and the pieces of it that must come through unchanged."""
    parts, pieces = [], []
    for number in range(random.randint(3, 6)):
        inline, block = random.choice(INLINE), random.choice(BLOCKS)
        opener = random.choice(["", "- ", "> ", "### ", "1. "])
        parts += [f"{opener}Plain words number {number} lead to {inline} and go on", block]
        pieces += [inline, block]
    return "\n\n".join(parts), pieces
