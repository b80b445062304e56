task: |
  Here is a draft, in numbered paragraphs:
  $draft

  Mend these faults:
  $faults

  Correct what is wrong, and whatever follows from it. Make a cited claim say what its passage says, or cite the right
  passage, or move what is your own into a sentence with no id, or take it out. Dropping only its id is no mend.
  Reply in JSON with just the paragraphs that change, each one whole. An empty text deletes a paragraph; a
  number past the last adds one at the end; and a text may hold several paragraphs, parted by blank lines.
  {"paragraphs": [{"number": 1, "text": ""}]}
