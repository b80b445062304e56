offer: 小节之间的简短过渡，很少需要
task: |
  写一段过渡文字，篇幅${length}，只用普通段落，不加标题。
  重点：$focus
  它承接这几节，但不重复其内容：$earlier
  它引出其中的第一节：$later
  $rework
