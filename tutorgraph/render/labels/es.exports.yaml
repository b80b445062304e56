answers: Soluciones
mark_unsupported: sin respaldo
mark_doubtful: dudoso
notes: "Notas"
colophon: "Colofón"
preface: "Antes de empezar"
copy_student: "Ejemplar del estudiante"
copy_teacher: "Ejemplar del docente, con respuestas"
enter_exact: "Escriba el número exacto."
enter_rounded: "Escriba un número, con un error menor del 1 %."
enter_unit: "Su unidad es {unit}; no la escriba."
step_column: "Paso"
what_happens: "Qué ocurre"
stop: ". "
