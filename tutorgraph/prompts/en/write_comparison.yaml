task: |
  The report's sections are the text above.
  $said
  Write "$chapter", $length long in all, with no heading. Lead with a Markdown table that has a column for each thing
  compared and a row for each criterion, ending with where each is at its best and its main weakness. Each cell is a
  short phrase on the whole of its column's subject, parallel to the others in its row, with an id if it states one of
  the sections' cited facts. Put a dash where there is no evidence.
  Criteria to consider: $points
  Then argue in two short paragraphs what no one section could: the one difference from which the others follow, and
  how it does so; what is traded for what; and where the things combine or conflict, and why. Do not retell the rows.
  A reader may meet this before the sections, so spell out abbreviations. Another part says which to choose when.
  $rework
