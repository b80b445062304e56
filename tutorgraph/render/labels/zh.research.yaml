stage: "第 {number} 阶段：{title}"
checkpoint: 检查点（Checkpoint）
key_terms: 关键术语
aspect: 方面
best_evidence: 资料中的说法
left_out: 未采用的资料内容
whole_file: 整个文件
answer_in_brief: 简要回答
left_out_not_found: 针对本问题的检索在其中没有找到相关内容
left_out_not_cited: 已查阅，但本文没有论断以它为依据
limits_of_evidence: 分歧与证据的局限
