offer: 提示框（role 为 key_idea、insight、connection 或 common_pitfall），对前一节作补充
task: |
  写一则紧接上面正文的提示框，篇幅${length}，不加标题。要讲正文没有讲的：不要总结正文，也不要沿用它的例子。沿用它的符号，用一个小情形把道理说清。
  提示的类型：$role
  重点：$focus
  $rework
