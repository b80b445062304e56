introduction: 引言
conclusion: 结论
comparison: 对比
thin_evidence: 关于这一主题找到的证据很少，因此本节较短。
separator: 、
colon: ：

overview: 本书导览
overview_order: 建议按顺序阅读各章。下方的章节索引列出了每章的内容，已经掌握的部分可以跳过。
overview_map: 概念图标出了每个概念在哪一章讲解。箭头从先修概念指向以它为基础的概念。
overview_citations: 句末的小号数字是引注，指向该句所依据的原文。† 表示资料之外的知识。
concept_map: 概念图
chapter_index: 章节索引
builds_on: 先修
chapter_number: 第 {number} 章

notice_source_edition: 原文选编版：未使用模型。文字均出自原始资料，权利归原作者所有。
notice_evidence_brief: 证据摘编：未使用模型。这里只摘录与问题最相关的段落，不作结论。
notice_partly_quoted: 部分内容由模型撰写；其余文字出自资料原文，权利归原作者所有。
notice_no_sources: 本文由模型在没有资料的情况下写成，内容未经资料核对。
notice_no_evidence: 没有找到证据，因此没有任何引注。
notice_running: 仍在编写中，已完成的部分现在即可阅读。
notice_gaps: 以下部分未能写成：{names}。
notice_topics: 以下主题未能完成研究：{names}。
notice_account: "本文中，{parts}，{last}。"
share_quoted: "{share}% 是资料原文"
share_supported: "{share}% 有引用且经核对与出处相符"
share_explanation: "{share}% 是讲解（核查未发现错误）"
share_background: "{share}% 是资料之外的背景知识（标有 †）"
share_doubtful: "{share}% 存疑且已标出"
share_unchecked: "{share}% 未经核查"
flag_background: "背景知识，出自资料之外"
flag_wrong: "可能有误"
flag_unchecked: "未经核查"
summary: "本章小结"
notice_unused: 未引用的资料：{names}。
notice_retracted: 引用了已撤稿的文献：{names}。
and_more: 另有 {count} 项
gap: 这一部分未能写成：{name}。

role_key_idea: 核心要点
role_insight: 深入理解
role_connection: 知识关联
role_common_pitfall: 常见误区
answer: 答案
hint: 提示
illustrative: 示意数值，并非真实数据
output: 输出
no_output: 已运行，没有输出
not_run: 未运行

references: 参考资料
plot_of: '{curves}的图像'
slide: '第 {page} 张幻灯片'
page: 第 {page} 页
supported: 有原文支持
unsupported: 该段原文不支持此论断
unchecked: 未核对
doubtful: 未核对，且存疑
abstract_only: 仅摘要
computation: 计算结果
retracted: 已撤稿
citation: 引注 {number}

contents: 目录
skip: 跳到正文
about: 资料与核对
start: 开始阅读
resume: 继续阅读
previous: 上一页
next: 下一页
objectives: 学习目标
minutes: 约 {count} 分钟
coming: 编写中
coming_chapter: 本章仍在编写中，请稍后刷新页面。
glossary: 术语表
topics: 研究主题
topic_pending: 未研究
topic_researching: 进行中
topic_completed: 已完成
topic_failed: 失败
search: 搜索
no_results: 没有找到结果
results: 共 {count} 条结果
theme: 切换明暗
close: 关闭
copy: 复制
copied: 已复制
bookmark: 书签
bookmarks: 书签
progress: 学习进度
chapters_read: 已读 {done} 章，共 {total} 章
weak_chapters: 建议复习
forget: 清除我的进度
forget_confirm: 要清除本书的答题记录、书签和进度吗？
correct: 回答正确。
incorrect: 回答有误。
score: 答对 {right} 题，共 {total} 题
try_again: 再做一次
flip: 显示答案
known: 记住了
missed: 稍后再问
cards_left: 还剩 {count} 张
cards_done: 这组卡片已全部记住。
play: 播放
pause: 暂停
step: 第 {number} 步，共 {total} 步
previous_step: 上一步
next_step: 下一步
broken_formula: 此公式无法排版
keys: 快捷键：← 和 → 翻页，/ 搜索。
