offer: a plot with sliders, or a guided exercise
task: |
  Design something for the student to try, with instructions that say what to do and what to watch for.
  Focus: $focus
  If the subject has a quantity that depends on others, give a "plot" with 1 to 3 sliders and a task or two about it.
  An expression is arithmetic on x and the sliders' names, with + - * / ** and sin cos tan exp log sqrt abs min max
  tanh pi e, and must be finite over all the ranges. Labels are plain text.
  Otherwise leave "plot" out, and give 2 to 4 tasks that build on each other. Reply in JSON:
  {"instructions": "", "plot": {"x_label": "", "y_label": "", "x_min": 0, "x_max": 10,
  "sliders": [{"name": "a", "label": "", "min": 0, "max": 5, "value": 1}], "curves": [{"label": "", "expression": "a*x"}]},
  "tasks": [{"question": "", "hint": "", "answer": ""}]}
  $rework
