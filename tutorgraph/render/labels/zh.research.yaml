stage: "第 {number} 阶段：{title}"
checkpoint: 检查点（Checkpoint）
key_terms: 关键术语
aspect: 方面
best_evidence: 资料中的说法
