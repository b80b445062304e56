task: |
  Write a boxed note of $length, with no heading. It makes one point that a student should remember, and cites it.
  The kind of note: $role
  Its focus: $focus
  $rework
