task: |
  The searching is over. Put the main finding and any disagreement in "thought", in a sentence or two, and list under
  "discard" the ids of passages that do not bear on your subtopic. Reply in JSON:
  {"thought": "", "discard": []}
  $rework
