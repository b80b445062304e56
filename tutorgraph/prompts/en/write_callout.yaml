task: |
  Write a boxed note of $length, with no heading. It follows prose written from the same passages, so do not
  restate them: cite one fact, and show what it means in a case.
  The kind of note: $role
  Its focus: $focus
  $rework
