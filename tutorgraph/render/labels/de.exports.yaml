answers: Lösungen
mark_unsupported: nicht belegt
mark_doubtful: zweifelhaft
notes: "Anmerkungen"
colophon: "Kolophon"
preface: "Vorbemerkung"
copy_student: "Ausgabe für Lernende"
copy_teacher: "Ausgabe für Lehrende, mit Lösungen"
enter_exact: "Geben Sie die genaue Zahl ein."
enter_rounded: "Geben Sie eine Zahl ein, auf 1 % genau."
enter_unit: "Ihre Einheit ist {unit}; lassen Sie die Einheit weg."
step_column: "Schritt"
what_happens: "Was geschieht"
stop: ". "
