task: |
  This is what the sections say:
  $said

  Write the conclusion, $length long, in about $paragraphs paragraphs with no heading.
  Answer the question directly, in fresh words, by drawing the
  sections together; then say what stays uncertain or disputed. Add nothing that they do not say. Cite a passage
  above wherever it bears a sentence out.
  $rework
