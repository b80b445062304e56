answers: 解答
mark_unsupported: 根拠なし
mark_doubtful: 要確認
notes: "注"
colophon: "奥付"
preface: "はじめに"
copy_student: "学生用"
copy_teacher: "教員用（解答付き）"
enter_exact: "正確な数値を入力してください。"
enter_rounded: "誤差1%以内の数値を入力してください。"
enter_unit: "単位は {unit} です（単位は入力しません）。"
step_column: "手順"
what_happens: "内容"
stop: "。"
