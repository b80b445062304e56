hints: Hinweise
solution: Lösung
solutions_at_end: Hinweise und Lösungen stehen am Ende des Buches.
good_answer: Eine gute Antwort enthält
level_routine: Grundlagen
level_applied: Anwendung
level_transfer: Transfer
figure_plot: Kurvendiagramm
figure_sequence: Sequenzdiagramm, in zeitlicher Folge
figure_state: Zustandsdiagramm
figure_diagram: Pfeildiagramm
figure_mindmap: Mindmap
figure_comparison: Tabelle
figure_chart: Diagramm
initial_state: Anfangszustand
lost: kommt nicht an
x_axis: x-Achse
y_axis: y-Achse
log_scale: logarithmisch
simulated: simuliert
event_at: "Markiert bei x = {at}: {name}"
level_at: "Gestrichelte Linie bei y = {at}: {name}"
how_computed: Werte und ihre Berechnung
role_scaffold: Programmieraufgabe
checks_comment: "Prüfungen: Datei ausführen. Sie bestehen, sobald der Code stimmt."
checks_passed: "Ausgeführt: Die Prüfungen scheitern am Gerüst und bestehen mit der Lösung."
changed_in_step: geändert
removed_in_step: entfernt
