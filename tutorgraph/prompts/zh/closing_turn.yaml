task: |
  检索已经结束。在 "thought" 中用一两句话写下主要发现和分歧，并在 "discard" 中列出与你的子课题无关的片段编号。用 JSON 回复：
  {"thought": "", "discard": []}
  $rework
