answers: Corrigés
mark_unsupported: non étayé
mark_doubtful: douteux
notes: "Notes"
colophon: "Colophon"
preface: "Avant de commencer"
copy_student: "Exemplaire de l’étudiant"
copy_teacher: "Exemplaire de l’enseignant, avec les réponses"
enter_exact: "Saisissez le nombre exact."
enter_rounded: "Saisissez un nombre, à 1 % près."
enter_unit: "Son unité est {unit} ; ne la saisissez pas."
step_column: "Étape"
what_happens: "Ce qui se passe"
stop: ". "
