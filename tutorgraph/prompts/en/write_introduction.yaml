task: |
  The report's sections are the text above.
  $said
  Write the answer with which the report opens: one paragraph, $length long, with no heading. A busy reader must be
  able to stop after it. Its first sentence, in bold and of 30 words at most, gives the idea that answers the
  question. The rest answers each part of the question in turn, as connected reasoning and not a string of facts. If the question asks when or which, say what to choose in which
  case. End with the one caveat that matters most. Give no background, do not restate the question, and do not describe
  the report. Say nothing that the sections do not support, and give each fact the id that the sections give it.
  Keep your judgements in sentences of their own, and state no inference as a fact.
  $rework
