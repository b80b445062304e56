task: |
  Check each claim against the passages that it cites, and against nothing else.
  Say yes when they bear out all that it states. A paraphrase, a translation, renamed symbols, and what follows by
  simple arithmetic all count. Say no when it adds, overstates, reverses or changes a fact, even if it is true.
  A ">" line gives a claim's table header, or its formula, which must be right too. Do not judge "(before: ...)".
  A quiz item is a yes only if its answer is right and none of its other options is.
  $claims

  Reply in JSON, with one string for each claim. After "no", give the fault in a few words. Look hardest at the claims
  marked (?), and after their "yes" copy the first five or so words of the passage's sentence that bears them out.
  {"verdicts": ["1 yes", "2 no: the passage says 12%, not 21%", "3 yes: The total number of units"]}
