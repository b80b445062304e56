hints: 提示
solution: 解答
solutions_at_end: 提示和详细解答见书末。
good_answer: 答题要点
level_routine: 基础
level_applied: 应用
level_transfer: 拓展
figure_plot: 曲线图
figure_sequence: 时序图，按时间先后
figure_state: 状态图
figure_diagram: 框图
figure_mindmap: 思维导图
figure_comparison: 表格
figure_chart: 图表
initial_state: 初始状态
lost: 未送达
x_axis: 横轴 x
y_axis: 纵轴 y
log_scale: 对数刻度
simulated: 模拟所得
event_at: x = {at} 处的标注：{name}
level_at: y = {at} 处的虚线：{name}
how_computed: 数值及计算方法
role_scaffold: 编程练习
checks_comment: 检查：运行本文件，代码正确时会全部通过。
checks_passed: 已实际运行：初始代码不能通过检查，参考解答全部通过。
changed_in_step: 有变化
removed_in_step: 已移除
