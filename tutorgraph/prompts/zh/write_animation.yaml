task: |
  把一个推导或过程拆成 3 到 7 步，供读者逐步播放。
  重点：$focus
  每一步用一句话说明发生了什么变化以及原因。如果是推导，在 "formula" 中给出这一步之后的式子，用 LaTeX，不加美元符号。如果是过程，则改用 "links" 给出这一步向图中添加的箭头：[{"start": "方框", "end": "方框", "label": ""}]。用 JSON 回复：
  {"caption": "", "steps": [{"text": "", "formula": ""}]}
  $rework
