task: |
  Write $count multiple-choice questions, each on a different idea, spread over the objectives.
  Difficulty: $role
  Focus: $focus
  Ask the student to apply or explain a main idea, not to recall wording or a detail that the chapter may have left
  out. A question states every formula or number of its own case. Give four options of like length and form. Exactly
  one is right, by the passages; each wrong one is a mistake that a student could really make. The options will be
  shuffled, so use no letters and no "all of the above". The explanation says why the answer is right, and cites it.
  Reply in JSON. "answer" counts the options from 0, and "objective" counts the objectives from 1:
  {"questions": [{"question": "", "options": ["", "", "", ""], "answer": 0, "explanation": "... $mark.", "objective": 1}]}
  $rework
