task: |
  Write $count flash cards on the ideas most worth keeping, one idea to a card.
  Focus: $focus
  The front is a term or a short question that makes sense with no other context. The back answers it in one cited
  sentence. Reply in JSON:
  {"cards": [{"front": "", "back": "... $mark."}]}
  $rework
