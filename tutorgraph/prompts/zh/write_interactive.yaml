offer: 带滑块的图，或引导式练习
task: |
  设计一项让学生动手尝试的内容，并在说明中写清做什么、观察什么。
  重点：$focus
  如果主题中有一个量随其他量变化，就给出带 1 到 3 个滑块的 "plot"，再配一两道相关的小题。表达式是关于 x 和滑块名（英文字母）的算式，可用 + - * / ** 以及 sin cos tan exp log sqrt abs min max tanh pi e，且在各取值范围内都有限；标签用纯文本。否则省略 "plot"，给出 2 到 4 道层层递进的小题。用 JSON 回复：
  {"instructions": "", "plot": {"x_label": "", "y_label": "", "x_min": 0, "x_max": 10, "sliders": [{"name": "a", "label": "", "min": 0, "max": 5, "value": 1}], "curves": [{"label": "", "expression": "a*x"}]}, "tasks": [{"question": "", "hint": "", "answer": ""}]}
  $rework
