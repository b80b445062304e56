offer: the main prose, which can hold subheadings, tables, formulas and worked examples
task: |
  Write one section of this chapter, $length long, tables and formulas included.
  Its heading, which you should not repeat: $heading
  $untitled
  Its job: $role
  Its focus: $focus
  The reader comes from these sections. Build on them, recalling a point in a clause at most: $earlier
  Leave to later sections: $later
  We will draw these from your text and set them beside it. Point to each by that name, in a clause, in the paragraph that it illustrates. Give the names and numbers that it needs, but do not describe it or put it in a table too: $figures
  These follow it and are written by others, so leave their points and examples to them: $followers

  Write it as the best teacher of its field would: the reader should end by understanding, and not only knowing.
  - Open with the problem, puzzle or case that makes the idea needed, following on from the section before.
  - Explain in your own voice, as one line of reasoning; do not retell the passages sentence by sentence. Give the
    intuition before the formula or the detail. For each main idea show why it works or came about: derive it, or show
    what would go wrong otherwise. Where the passages only assert, supply the argument that an expert would give.
  - Keep every point of the passages that a lecturer would want known, with its conditions and limits, but spend your
    words by importance: a side topic that the chapter will not use gets one sentence, with no formula.
  - Take the reader through each main mechanism or argument step by step, from what goes wrong without it to what it
    still cannot do, even where the passages give it only a few lines.
  - Define each new term in bold where it first appears. Add the standard names, symbols and key steps that students will
    meet elsewhere and the passages lack. Where a passage simplifies, or could mislead, say so at once.
  - Work one example through to its end under a ### subheading that calls it a worked example or a case, with real
    numbers or real events. Choose one that reveals something, show each step, and say what the result teaches.
  - Let the form show the content: a few ### subheadings, a numbered list for steps, a table for a comparison or for a
    trace of values, and a line of its own for each main formula, whose symbols you name. One symbol means one thing.
  - Say each thing once. Do not announce what you will cover, and do not sum up: the chapter has its own summary.
  $rework
