offer: multiple-choice questions on all the sections before it
task: |
  Write $count multiple-choice questions on what the text teaches, each on a different idea, spread over the objectives.
  Difficulty: $role
  Focus: $focus
  Ask the student to apply, predict or explain, in the text's notation and on a fresh case, never to recall wording.
  A question states every number of its own case. Give four options of like length and form. Exactly one is right;
  each wrong one is a mistake that a student could really make. The options will be shuffled, so use no letters and no
  "all of the above". The explanation says why the answer is right and why the most tempting other option is not. End
  it with the id of the rule that it applies, if the text gives one.
  Reply in JSON. "answer" counts the options from 0, and "objective" counts the objectives from 1:
  {"questions": [{"question": "", "options": ["", "", "", ""], "answer": 0, "explanation": "... $mark.", "objective": 1}]}
  $rework
