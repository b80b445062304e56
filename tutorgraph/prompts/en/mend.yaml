task: |
  Here is a draft, in numbered paragraphs:
  $draft

  Mend these faults:
  $faults

  Make a claim say what its passage says, or cite the right passage, or take the claim out. Dropping only its id is
  no mend. Reply in JSON with just the paragraphs that change, each one whole. An empty text deletes a paragraph; a
  number past the last adds one at the end; and a text may hold several paragraphs, parted by blank lines.
  {"paragraphs": [{"number": 1, "text": ""}]}
