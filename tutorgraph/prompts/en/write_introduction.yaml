task: |
  Write the introduction, $length long, in about $paragraphs paragraphs with no heading. State the question, give
  the cited background that a reader needs, and say in a sentence or two how the parts that follow divide it.
  Leave the findings to them.
  $rework
