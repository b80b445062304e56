task: |
  The report's sections are the text above.
  $said
  Write "$chapter", $length long, with no heading, as a list of three to five items. Each opens with its point in bold,
  and says which conclusion it weakens and what evidence would settle it.
  Points to consider, if they hold: $points
  First give any real disagreement among the sources, citing each side; if there is none, say so in a sentence. Then
  give the limits: what rests on one source, on old or indirect evidence, or on reasoning and not observation, and what
  the question asks that the material gathered does not cover. Be specific to this evidence, with no general cautions.
  $rework
