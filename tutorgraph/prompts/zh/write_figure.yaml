offer: >-
  role 即图的类型。plot：一个量如何随时间或另一个量变化，由公式或模拟算出（讲曲线的内容必须有）；sequence：各方按先后顺序向谁发送或做了什么；state：系统的各种状态及切换条件；diagram：结构、流程或因果；comparison：按若干方面对照的表格；chart：少量实测数值；mindmap：分类体系；source：资料自带的照片、地图或其他插图
task: |
  设计一幅图。你只给出结构，由我们计算和绘制。
  希望的类型（若别的类型更合适，可以改用）：$role
  重点：$focus
  正文称它为${name}。正文说它展示什么，就画什么，并沿用正文的名称、符号和数值，不超出正文设定的限度。
  用 JSON 回复，包含 "kind"、该类型的主体，以及 "caption"：用一两句话说明画的是什么、要注意什么，不写图号。标签只用几个字，不含片段编号。
  - "plot": {"x": {"label": "", "unit": "", "min": 0, "max": 10, "log": false}, "y": {"label": "", "unit": "", "min": 0}, "curves": [{"label": "", "expression": "", "style": "line"}], "program": "", "events": [{"label": "", "at": 4}], "levels": [{"label": "", "at": 2}]}：1 到 4 条曲线。expression 是 x 与数字的算式，可用 + - * / ^ % sqrt cbrt exp log log2 log10 sin cos tan abs min max floor ceil pi。按规则逐步演变的量不写 expression，而给出简短的 Python "program"，对每个点调用 print(曲线序号（从 1 数起）, x, y)；突变处在同一个 x 打印前后两个值。style 为 line、dashed、steps（数值保持到下一个点）或 points。events 标注 x 的取值，levels 标注 y 的取值：标出正文讨论到的那些。数值跨越多个数量级时用 log。
    $sandbox
  - "sequence"，配 "messages": [{"start": "一方", "end": "另一方", "label": "", "lost": false}]：2 到 4 方之间按发出的先后排列（不等待回复的连续消息排在一起）的 4 到 16 条。发给自己的一条是对该方动作的注记；lost 表示没有送达。
  - "state"，配 "initial": "状态", "links": [{"start": "状态", "end": "状态", "label": "事件：动作"}]：2 到 6 个状态
  - "diagram"，配 "links": [{"start": "", "end": "", "label": ""}]：方框之间的 3 到 10 个箭头，方框以标签指称
  - "mindmap"，配 "links": [{"start": "上级", "end": "下级"}]：从一个根出发、有 5 到 14 个分支的树
  - "comparison"，配 "rows": [["", "甲", "乙"], ["方面", "", ""]]：表头和若干行，不与正文已有的表格重复
  - "chart": {"style": "bar" 或 "line", "x_label": "", "y_label": "", "x": ["", ""], "series": [{"name": "", "values": [1, 2]}]}：每个 x 对应一个数值。在 caption 中引用数值所在的片段，否则图表会被标为示意。
  - "source"，配 "picture"：片段自带插图的编号（${pictures}），用于原图恰好讲清这一点或无法重画的情形。caption 只写该片段对这幅图的说明，并引用该片段。
  例如：{"kind": "diagram", "links": [...], "caption": ""}
  $rework
