task: |
  The report's sections are the text above.
  $said
  Write "$chapter", $length long, with no heading. The report already opens with a short answer, and the reader has
  read the sections, so do not summarise them: say what follows from them taken together.
  Take these in turn: $points
  If the question asks when, which or whether, give each situation a short paragraph that opens in bold with the
  situation and your verdict, and goes on to the reason, the evidence, any real case that the sections give, and what would
  change the verdict. Commit to a
  choice; where the evidence is only indirect, say which way it leans. End with a ### subheading and a rule for
  deciding: three to five numbered questions, in the order in which to ask them, each with the choice it leads to.
  For any other question, give each consequence a short paragraph that opens with it in bold.
  If the question compares things and no part of the report sets them side by side, begin with a table that does.
  Give each fact the id that the sections give it, and keep your judgements in sentences of their own.
  $role
  $rework
