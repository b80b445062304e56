offer: >-
  role example or verify, a program shown with its output; or scaffold, a programming task with checks and a hidden
  solution; only where a program teaches what prose cannot
task: |
  Write a short program, of 10 to 30 lines, that makes one idea of the text concrete, with its names and numbers.
  Its purpose: $role
  Focus: $focus
  Use Python, unless the subject is another language. It must be complete, read no input, and print labelled results.
  $sandbox
  We run it and show its real output, so the explanation, of two or three sentences, says what to look for and does
  not guess the numbers. Put no passage ids in the code. Reply in JSON:
  {"language": "python", "code": "", "explanation": ""}
  For a scaffold, "explanation" sets the task exactly, and "code" is a stub: functions with docstrings, whose main work
  is left undone. Then add "checks", three to six asserts that call them, from a plain case to an edge case, and a last
  line that prints that all passed; "solution", the whole stub completed; and a "hint". We run the checks after each:
  they must fail with the stub and pass with the solution. Nothing but the solution may give the answer away.
  $rework
