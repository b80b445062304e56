system: |
  你为一批文档设计关键词检索。
user: |
  $evidence
task: |
  依次为这 $count 章各写一条检索式，每条约十个专业词汇，语言为${source_language}，用来找到该章所需的资料。用 JSON 回复：
  {"queries": [""]}
