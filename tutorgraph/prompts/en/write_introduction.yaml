task: |
  This is what the report's sections say:
  $said

  Write the answer with which the report opens: one paragraph, $length long, with no heading. A busy reader must be
  able to stop after it. Its first sentence, in bold, answers the question outright. The rest answers each part of the
  question in turn, with the reason that decides it. If the question asks when or which, say what to choose in which
  case. End with the one caveat that matters most. Give no background, do not restate the question, and do not describe
  the report. Say nothing that the sections do not support, and cite a passage above for each fact.
  $rework
