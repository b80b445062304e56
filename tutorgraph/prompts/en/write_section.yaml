offer: the main prose, which can hold subheadings, tables, formulas and worked examples
task: |
  Write one section of this chapter, $length long, tables and formulas included.
  Its heading, which you should not repeat: $heading
  $untitled
  Its job: $role
  Its focus: $focus
  The reader comes from these sections. Build on them, recalling a point in a clause at most: $earlier
  Leave to later sections: $later
  We will draw these from your text and set them beside it. Mention each by that name in the paragraph that it illustrates, and say what it shows, in terms and numbers that the text has given: $figures
  These follow it and are written by others, so leave their examples to them: $followers

  Write it as the best textbook of its field would.
  - Teach every point of these passages that a lecturer would want known, with its reasons, conditions and limits.
  - Start from the problem or case that makes the idea matter. Define each new term in bold where it first appears.
    Say why a thing works or happened, as well as how.
  - Work one example through to its end under a ### subheading that calls it a worked example, with real numbers or a
    real case, showing each step and then what the result tells us. A section that only surveys needs none.
  - Let the form show the content: a ### subheading for each idea, short paragraphs, a numbered list for steps, a
    table for a comparison or for a trace of values, and a line of its own for each main formula, whose symbols you name.
  - Every sentence should teach something. Do not announce what you will cover. The chapter has its own summary.
  $rework
