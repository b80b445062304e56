offer: role example, verify or scaffold; only where a program teaches what prose cannot
task: |
  Write a short program, of 10 to 30 lines, that makes one idea of this chapter concrete.
  Its purpose: $role
  Focus: $focus
  Use Python, unless the subject is another language. It must be complete, read no input, and print labelled results.
  $sandbox
  We run it and show its real output, so the explanation, of two or three sentences, says what to look for and does
  not guess the numbers. Put no passage ids in the code. Reply in JSON:
  {"language": "python", "code": "", "explanation": ""}
  $rework
