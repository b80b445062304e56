task: |
  写一段过渡文字，篇幅${length}，只用普通段落，不加标题。
  重点：$focus
  它把读者从一节带到下一节，但不重复这些内容：$others
  $rework
