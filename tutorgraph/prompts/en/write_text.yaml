offer: a short link between sections, seldom needed
task: |
  Write a linking passage of $length, in plain paragraphs with no heading.
  Its focus: $focus
  It follows these sections, which it does not repeat: $earlier
  It leads into the first of these: $later
  $rework
