offer: role 为 diagram、mindmap、comparison 或 chart
task: |
  设计一幅图，展示文字不易说清的一种关系。你只给出结构，由我们绘制。
  希望的类型：$role
  重点：$focus
  用 JSON 回复，其中 "caption" 用一句话指出看图的要点，"alt" 向看不到图的人描述这幅图，再加上以下四种主体之一。标签是几个字的纯文本，不含 LaTeX 和片段编号。
  - "kind": "diagram", "links": [{"start": "", "end": "", "label": ""}]：方框之间的 3 到 10 个箭头，方框以标签指称
  - "kind": "mindmap", "links": [{"start": "上级", "end": "下级"}]：从一个根出发、有 5 到 14 个分支的树
  - "kind": "comparison", "rows": [["", "甲", "乙"], ["方面", "", ""]]：表格，第一行是表头
  - "kind": "chart", "chart": {"style": "bar" 或 "line", "x_label": "", "y_label": "", "x": ["", ""], "series": [{"name": "", "values": [1, 2]}]}：每个 x 对应一个数值。数值若取自片段，就在 caption 中引用；否则图表会被标为示意。
  $rework
