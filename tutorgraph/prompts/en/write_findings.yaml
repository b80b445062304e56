task: |
  The report's outline, which is a plan and not evidence. Other writers are taking its other parts:
  $said

  Write the section "$chapter", $length long, without repeating its heading.
  The researcher's note, which is not evidence: $focus
  Open with one to three sentences that give this section's finding and what it means for the report's question.
  Then use these ### subheadings, rewording or dropping any that the passages do not bear out: $points
  Go deep: explain why each thing works or came about, what it assumes, and what follows when that fails. Choose the
  facts, numbers, formulas and real cases that bear on the report's question, use each to make a point, and leave
  other detail out. Argue in connected prose, not fact by fact: draw the connections that the sources leave unstated,
  in words that show them to be inference, and say how this subject stands to the report's thesis and to the other
  parts' subjects.
  Where the sources disagree, or a result is against what one would expect, cite each side and explain it. Keep
  the sources' own doubts about a method or a result.
  Write for a reader who skims: short paragraphs that lead with their point, each key term in bold where it is defined,
  a numbered list for steps, and a Markdown table for like things set side by side, with short cells and an id in each
  row. Do not say again in prose what a table says.
  Leave to the other parts their subjects, the overall verdict and the general limits of the evidence. They have other
  passages, so do not say that the sources lack something. End when the last point is made, with no summary.
  Someone else draws this figure, which follows the section: $figures
  $role
  $rework
