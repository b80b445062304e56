offer: a derivation, algorithm or process in steps, each of which shows the state and what changed
task: |
  Break one derivation or process into 3 to 8 steps, which the reader plays one at a time.
  Focus: $focus
  Keep to the text's notation and numbers. It already gives the result, so show the small steps that it skips.
  The first step shows the starting state. Each step's "text" is a sentence that says what changes and why. We draw the
  state at every step and mark what changed, so give it in the one form that fits:
  - a derivation: the "formula" as it stands after the step, in LaTeX with no dollar signs;
  - values that change, such as a list, a queue, counters or balances: "rows": [{"label": "", "cells": ["", ""]}], with
    a word or number in each cell. Give a row whole, under the same label, whenever it changes;
  - a structure or flow: the "links" that the step adds to a diagram, [{"start": "box", "end": "box", "label": ""}],
    and in "removed" those that it takes away.
  Reply in JSON: {"caption": "", "steps": [{"text": "", "formula": ""}]}
  $rework
