offer: a boxed note (role key_idea, insight, connection or common_pitfall) that adds to the section before it
task: |
  Write a boxed note of $length, with no heading, to follow the text above. Say something that the text has not:
  do not sum it up or reuse its examples. Keep to its notation, and make the point with one small case.
  The kind of note: $role
  Its focus: $focus
  $rework
