offer: cards on all the sections before it
task: |
  Write $count flash cards on the ideas of the text that are most worth keeping, one idea to a card.
  Focus: $focus
  The front is a short question, on a why, a rule or a difference, that makes sense with no other context; the
  glossary has the definitions. The back answers it in one sentence, with the id that the text gives for it.
  Reply in JSON:
  {"cards": [{"front": "", "back": "... $mark."}]}
  $rework
