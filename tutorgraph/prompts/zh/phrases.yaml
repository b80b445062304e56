# 由代码挑选并填入其他提示词的短语。
words: 约 $amount 词
characters: 约 $amount 字
no_sources: 没有任何资料。请依据公认的知识写作；无论任务怎么说，都不要标引用。
untitled: 第一行写“## ”和一个点明主题的标题。
attempt: 这是第 $number 次尝试，之前的结果无法使用。
instruction: "它现在的内容是：\n$text\n\n请完整重写并保留引用，按下面的要求修改（篇幅可以随之改变），其余保持不变：$instruction"
redo: "你的草稿是：\n$text\n\n请修正以下问题，再完整地给出一遍：\n$faults"
replace: "它们用来替换有以下问题的条目：\n$faults\n其余条目保留，不要与之重复：$staying"
changed: 资料有了变化。以下片段是新增或改动过的，请使草稿与之一致，补入属于本节的内容，删去与之矛盾的内容：$labels
thin: 证据较少，只写证据能够支持的内容。
last_round: 现在不能再提问了。
search_language: rag 的检索词要用资料的语言，即${source_language}。
up_to: 至多 $count 个
exactly: 正好 $count 个
default_queries: 概述与定义; 核心机制与理论; 示例与案例; 常见误区与边界情况; 应用; 比较与历史
tool_rag: rag：在用户的文档中做关键词检索。query 是文档会用到的几个词。
tool_web_search: web_search：搜索网页并阅读靠前的页面。query 是几个关键词。
tool_paper_search: paper_search：搜索学术论文。query 是几个英文专业术语。
tool_code_execution: code_execution：query 是一段 Python 程序，用已找到的数据做计算并打印结果。$sandbox
decompose_report: 排列顺序应使前一个为后一个提供背景。
decompose_notes: 这是学习笔记，每个子课题是一组要掌握的知识点。
decompose_comparison: 这是一份比较，每个子课题是一个比较维度，所有对象都在该维度上比较。
decompose_learning_path: 这是一条学习路径，子课题就是从先到后的各个阶段。
free_sections: 约 $count 节，至多 $most 节，按论证的顺序排列，不必与研究者的课题一致。如果读者需要先了解某些内容，就放在最前；并列的对象用一致的方式讲述。
fixed_sections: 必须正好是以下各节，顺序和标题不变：$titles
conclude_notes: 最后说明哪些仍不确定或有争议。
conclude_learning_path: 最后说明这条路径还有哪些不确定或没有涉及之处。
role_notes: 这是学习笔记。每个关键术语用一句话定义，术语加粗。最后以“### 要点”为标题，列出三到五条带引用的要点。
role_comparison: 这是比较的一部分。只在这个维度上把各对象并列对照；总表和总体建议由后面的部分给出。
role_learning_path: 这是学习路径的一个阶段。说明学什么、按什么顺序、为什么，只以之前的阶段为基础。最后以“### 检查点（Checkpoint）”为标题，给出两三个学习者此时应能回答的问题。
role_introduction: 讲清动机和直观理解，并定义基本术语
role_deep_dive: 深入讲解机制，并完整地做一个例子
role_synthesis: 把本章的知识点联系起来，说明其局限和推论
role_core: 从头讲授本章的主要内容
role_setup: 交代问题、符号和假设
role_formal_proof: 逐步推导结论，每一步都给出理由
role_interpretation: 说明结论的含义，何时成立，何时失效
role_context: 交代背景和当时人们面对的问题
role_narrative: 按顺序讲述经过及其原因
role_analysis: 分析事情为何如此发展，带来了什么改变
role_brief: 说明任务和解决它的方法
role_walkthrough: 完整地解一道题，展示每一步的取舍
role_definition: 准确定义概念，并与相近的概念区分
role_examples: 给出正例、反例和边界情形
role_key_idea: 其余内容都依赖的那个核心思想
role_insight: 这个结论为何不像看上去那么显然，或比看上去更有用
role_connection: 它与另一个知识点或与当下的联系
role_common_pitfall: 学生常犯的一个错误及避免的方法
role_example: 一个完整的示例
role_verify: 用数值验证推导出的结论
role_scaffold: scaffold，即留给学生完成的任务
role_illustration: diagram
crop_formula: 一个公式，或含有公式的几行文字。独立成行的公式放在两对美元符号之间
crop_table: 一张表格。写成一个竖线表格，跨列的表头在它所跨的每一列重复
crop_page: 一页文字。标题用“#”标出，略去页眉、页脚、页码和插图内部的文字
