task: |
  Write a linking passage of $length, in plain paragraphs with no heading.
  Its focus: $focus
  It leads the reader between these sections, without repeating them: $others
  $rework
