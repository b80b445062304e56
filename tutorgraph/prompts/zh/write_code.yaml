offer: role 为 example、verify 或 scaffold；只在程序能讲清正文讲不清的内容时使用
task: |
  写一个 10 到 30 行的小程序，把本章的一个知识点具体地演示出来。
  用途：$role
  重点：$focus
  除非主题就是另一种语言，否则使用 Python。程序必须完整，不读取输入，并打印带说明的结果。
  $sandbox
  我们会运行它并展示真实输出，所以两三句话的讲解只需指出看什么，不要猜测数值。代码中不要出现片段编号。用 JSON 回复：
  {"language": "python", "code": "", "explanation": ""}
  $rework
