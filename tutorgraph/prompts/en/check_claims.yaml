task: |
  $passages
  Check these numbered sentences of the text: $sentences
  Check these numbered claims. A ">" line is what a claim must be read with, and must be right too: $claims

  These cite, and each needs a verdict: $cited
  For one that cites, look only at the passages that it cites. Say "yes" when each bears on it, and together they bear
  out all that it states, with any formula that it leads into. A paraphrase, a translation, renamed symbols and simple
  workings from its facts all count; in a quiz or a table's row, they need bear out only the rule or the cell cited.
  Say "no" when it adds, overstates, reverses or changes a fact, even a true one.
  For one that cites nothing, give a verdict only in these two cases:
  - "wrong": it contradicts the passages, the rest of the text or well-established knowledge, its reasoning or
    arithmetic fails, or it is no part of the work, such as a remark to the user. Redo each calculation.
  - "background": it is right, but asserts a specific fact about the world, such as a date, figure, name, event,
    finding, practice or underived formula, that is in none of the material above and does not follow from it.
  Reasoning, restatement, definitions in other words, invented cases and their workings need no verdict.

  Reply in JSON, with one string for each verdict, or none if none is due.
  After "no" or "wrong", say what is right in a few words.
  After a "yes" to any of these, copy the first six or so words of the passage's sentence that best bears it out: $doubted
  {"verdicts": ["1 yes", "3 no: the passage says 12%, not 21%", "4 yes: The total number of units in", "6 background", "9 wrong: it falls"]}
