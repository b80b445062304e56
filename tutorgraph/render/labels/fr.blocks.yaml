hints: Indications
solution: Solution
solutions_at_end: Les indications et les solutions sont à la fin du livre.
good_answer: Une bonne réponse contient
level_routine: Entraînement
level_applied: Application
level_transfer: Approfondissement
figure_plot: Graphique
figure_sequence: Diagramme de séquence, dans l’ordre du temps
figure_state: Diagramme d’états
figure_diagram: Schéma fléché
figure_mindmap: Carte mentale
figure_comparison: Tableau
figure_chart: Diagramme
initial_state: État initial
lost: n’arrive pas
x_axis: Axe x
y_axis: Axe y
log_scale: échelle logarithmique
simulated: simulation
event_at: "Repère en x = {at} : {name}"
level_at: "Ligne en tirets en y = {at} : {name}"
how_computed: Valeurs et méthode de calcul
role_scaffold: Exercice de programmation
checks_comment: "Vérifications : exécutez ce fichier. Elles passent quand le code est juste."
checks_passed: "Vérifications exécutées : elles échouent avec le code de départ et passent avec la solution."
changed_in_step: modifié
removed_in_step: retiré
