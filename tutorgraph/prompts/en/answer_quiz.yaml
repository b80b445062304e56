task: |
  Answer these questions as a careful student who has read the material above. Work each one out, and weigh every option.
  $questions

  Reply in JSON, with one string for each question: its number, and the letter of every option that is right, or "none".
  Unless exactly one is right, say why in a few words.
  {"answers": ["1 C", "2 A D: both follow from the definition"]}
