task: |
  写一则提示框，篇幅${length}，不加标题。只讲一个学生应当记住的要点，并标出引用。
  提示的类型：$role
  重点：$focus
  $rework
