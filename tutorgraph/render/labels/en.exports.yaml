answers: Answers
mark_unsupported: unsupported
mark_doubtful: doubtful
notes: "Notes"
colophon: "Colophon"
preface: "Before you begin"
copy_student: "Student's copy"
copy_teacher: "Teacher's copy, with answers"
enter_exact: "Enter the exact number."
enter_rounded: "Enter a number, correct to within 1%."
enter_unit: "Its unit is {unit}; leave the unit out."
step_column: "Step"
what_happens: "What happens"
stop: ". "
