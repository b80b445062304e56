offer: role diagram, mindmap, comparison or chart
task: |
  Design one figure that shows a relation which prose shows badly. You give its structure, and we draw it.
  The kind wanted: $role
  Focus: $focus
  Reply in JSON, with a one-sentence "caption" that says what to see in it, an "alt" that describes it to someone who
  cannot see it, and one of these four bodies. Labels are plain text of a few words, with no LaTeX and no ids.
  - "kind": "diagram", "links": [{"start": "", "end": "", "label": ""}]: 3 to 10 arrows between boxes, named by label
  - "kind": "mindmap", "links": [{"start": "parent", "end": "child"}]: a tree of 5 to 14 branches from one root
  - "kind": "comparison", "rows": [["", "A", "B"], ["aspect", "", ""]]: a table whose first row is its header
  - "kind": "chart", "chart": {"style": "bar" or "line", "x_label": "", "y_label": "", "x": ["", ""],
    "series": [{"name": "", "values": [1, 2]}]}: one value for each x. If the values are a passage's, cite it in the
    caption; otherwise the chart will be labelled as illustrative.
  $rework
