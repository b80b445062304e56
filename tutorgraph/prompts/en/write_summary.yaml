task: |
  Close this chapter with its summary, $length long, with no heading: a list of four to seven points that a student
  should still know a month from now. Each is one or two sentences that state a result and its reason or limit, and
  do not merely name a topic. If the chapter teaches three or more alternatives, give a table that sets them side by side in
  place of the points on each. Add nothing that the text does not say. Give a point an id only if it restates
  sentences that all have that id. If another part follows this one, end with a sentence on the question left for it.
  $rework
