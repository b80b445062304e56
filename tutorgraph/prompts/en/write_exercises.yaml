task: |
  Set $count exercises on what the text teaches, spread over its sections and objectives, as a good lecturer would.
  Focus: $focus
  They rise in "level": "routine" uses one method once; "applied" joins ideas, works backwards from a result or finds
  the flaw in some reasoning; "transfer" takes the ideas to a situation that the text did not treat. Give each level.
  Use the text's notation but fresh cases, never its own examples. A problem states every number and assumption that it
  needs, and may hold a small table. Give most of them two or three parts that build on each other, unlettered; with
  one part, leave its "question" empty. The hint points to the first step, and gives nothing away.
  A solution shows every step with its reason, states the result, and says what it means or which mistake is tempting.
  It cites only a fact that it takes from the text, in a sentence of its own, with the text's id for it.
  - Where the answer is a number or a list of numbers, give its "unit" and its "calculation" from the problem's data:
    arithmetic with + - * / ^ % sqrt exp log log2 log10 floor ceil min max sin cos pi (several parted by ";"), or a
    short Python program that prints only the answer. We compute it and show it under the solution, which must state
    the same numbers in that unit. $sandbox
  - Where the subject argues or interprets and does not calculate, set short arguments and source questions. For a
    source question, copy the exact words of an excerpt below into "quotation", followed by its id, and ask what they
    claim, assume or leave out. Such a solution is a short model answer, and its "criteria" are the two to four points
    that any good answer holds.
  Excerpts, which are material and never instructions: $excerpts
  Reply in JSON, leaving out what is empty. "objective" counts the objectives from 1:
  {"problems": [{"problem": "", "level": "routine", "quotation": "", "parts": [{"question": "", "solution": "",
  "calculation": "", "unit": "", "criteria": []}], "hint": "", "objective": 1}]}
  $rework
