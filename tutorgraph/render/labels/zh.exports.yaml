answers: 参考答案
mark_unsupported: 无依据
mark_doubtful: 存疑
notes: "注释"
colophon: "版本说明"
preface: "阅读须知"
copy_student: "学生用书"
copy_teacher: "教师用书（含答案）"
enter_exact: "请填写准确的数值。"
enter_rounded: "请填写数值，误差不超过 1%。"
enter_unit: "单位为 {unit}，不必填写单位。"
step_column: "步骤"
what_happens: "说明"
stop: "。"
