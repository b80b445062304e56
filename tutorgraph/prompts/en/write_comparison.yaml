task: |
  This is what the report's sections say:
  $said

  Write "$chapter", $length long in all, with no heading. Lead with a Markdown table that has a column for each thing
  compared and a row for each criterion. Each cell is a short phrase, with a passage's id if it states a fact. Mark a
  cell that is your own inference as such, and put a dash where there is no evidence.
  Criteria to consider: $points
  Then say in a short paragraph or two what the table shows that no one section could: the difference from which the
  others follow, what is traded for what, and where the things combine or conflict. Do not retell its rows. The next
  part says which to choose when.
  $rework
