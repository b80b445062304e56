task: |
  Write this chapter's entries for the book's glossary: up to $count terms that the text teaches and that a reader is
  most likely to look up, spelt as the text spells them.
  Begin with these: $concepts
  A definition is one sentence that says what the thing is, and makes sense away from the chapter. End it with the id
  of the text's sentence that defines the term, if that has one and says as much. Reply in JSON:
  {"terms": [{"term": "", "definition": "... $mark."}]}
  $rework
