offer: >-
  its role is its kind. plot: how a quantity varies with time or with another, computed from a formula or a simulation
  (a subject about curves needs these); sequence: who sends or does what to whom, in order; state: the modes of a system
  and what switches them; diagram: a structure, a flow or causes; comparison: a table of things by aspects; chart: a few
  measured values; mindmap: a taxonomy; source: a photograph, map or other figure of the sources' own
task: |
  Design one figure. You give its structure, and we compute and draw it.
  The kind wanted, unless another shows it better: $role
  Focus: $focus
  The text calls it $name. Show what the text says that it shows, with the text's own names, notation and numbers,
  and within the limits that it sets.
  Reply in JSON with "kind", the body of that kind, and a "caption" of one or two sentences that says what to notice in it,
  in other words than the text's and without the figure's number. Labels are a few words, with no ids.
  - "plot", with "plot": {"x": {"label": "", "unit": "", "min": 0, "max": 10, "log": false}, "y": {"label": "", "unit": "", "min": 0, "max": 10},
    "curves": [{"label": "", "expression": "", "style": "line"}], "program": "", "events": [{"label": "", "at": 4}],
    "levels": [{"label": "", "at": 2}]}: 1 to 4 curves. An expression is arithmetic on x and numbers, with + - * / ^ %
    sqrt cbrt exp log log2 log10 sin cos tan abs min max floor ceil pi. For what evolves by rules, leave it out and give
    a short Python "program" that calls print(curve's number from 1, x, y) for each point; for a sudden jump, print both
    values at the same x. The style is line, dashed, steps (a value holds until the next) or points. Events mark values
    of x, and levels values of y: name those that the text discusses. Use log for values over many powers of ten.
    $sandbox
  - "sequence", with "messages": [{"start": "party", "end": "party", "label": "", "lost": false}]: 4 to 16 in the order
    in which they are sent, so that those which do not wait for a reply stand together, among 2 to 4 parties. One from a party to itself is a note of what it does; a lost one never arrives.
  - "state", with "initial": "state", "links": [{"start": "state", "end": "state", "label": "event: action"}]: 2 to 6 states
  - "diagram", with "links": [{"start": "", "end": "", "label": ""}]: 3 to 10 arrows between boxes, named by label
  - "mindmap", with "links": [{"start": "parent", "end": "child"}]: a tree of 5 to 14 branches from one root
  - "comparison", with "rows": [["", "A", "B"], ["aspect", "", ""]]: a header and rows that no table of the text has
  - "chart", with "chart": {"style": "bar" or "line", "x_label": "", "y_label": "", "x": ["", ""], "series": [{"name": "",
    "values": [1, 2]}]}: one value for each x. Cite their passage in the caption, or they are labelled as illustrative.
  - "source", with "picture": the id of a passage's own figure ($pictures), where that teaches just this point, or cannot be drawn. The caption says only what its passage says of it, and cites that passage.
  For example: {"kind": "diagram", "links": [...], "caption": ""}
  $rework
