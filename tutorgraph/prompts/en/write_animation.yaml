offer: a derivation or process in steps
task: |
  Break one derivation or process into 3 to 7 steps, which the reader plays one at a time.
  Focus: $focus
  The prose already gives the result, so show the small steps that it would skip.
  Each step has a sentence that says what changes and why. For a derivation, give the "formula" as it stands after
  the step, in LaTeX with no dollar signs. For a process, give instead the "links" that the step adds to a diagram:
  [{"start": "box", "end": "box", "label": ""}]. Reply in JSON:
  {"caption": "", "steps": [{"text": "", "formula": ""}]}
  $rework
