offer: only for dated events
task: |
  Make a timeline of 3 to 8 events, earliest first, each told in one cited sentence.
  Focus: $focus
  Use only dates that the passages state. If they date fewer than two events, give the stages that they describe, with
  a stage's name in place of its date. Reply in JSON:
  {"events": [{"date": "", "text": "... $mark."}]}
  $rework
