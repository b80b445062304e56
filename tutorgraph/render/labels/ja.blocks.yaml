hints: ヒント
solution: 解答
solutions_at_end: ヒントと解答は巻末にあります。
good_answer: 解答の要点
level_routine: 基本
level_applied: 応用
level_transfer: 発展
figure_plot: グラフ
figure_sequence: シーケンス図（時間順）
figure_state: 状態遷移図
figure_diagram: ブロック図
figure_mindmap: マインドマップ
figure_comparison: 表
figure_chart: 図表
initial_state: 初期状態
lost: 届かない
x_axis: 横軸 x
y_axis: 縦軸 y
log_scale: 対数目盛
simulated: シミュレーション
event_at: x = {at} の注記：{name}
level_at: y = {at} の破線：{name}
how_computed: 数値と計算方法
role_scaffold: プログラミング課題
checks_comment: 確認：このファイルを実行します。コードが正しければすべて通ります。
checks_passed: 実行済み：最初のコードでは確認に失敗し、解答ではすべて通ります。
changed_in_step: 変化
removed_in_step: 削除
