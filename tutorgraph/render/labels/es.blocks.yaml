hints: Pistas
solution: Solución
solutions_at_end: Las pistas y las soluciones están al final del libro.
good_answer: Una buena respuesta incluye
level_routine: Básico
level_applied: Aplicación
level_transfer: Desafío
figure_plot: Gráfica
figure_sequence: Diagrama de secuencia, en orden temporal
figure_state: Diagrama de estados
figure_diagram: Diagrama de flechas
figure_mindmap: Mapa mental
figure_comparison: Tabla
figure_chart: Gráfico
initial_state: Estado inicial
lost: no llega
x_axis: Eje x
y_axis: Eje y
log_scale: escala logarítmica
simulated: simulación
event_at: "Marca en x = {at}: {name}"
level_at: "Línea discontinua en y = {at}: {name}"
how_computed: Valores y cómo se calcularon
role_scaffold: Tarea de programación
checks_comment: "Comprobaciones: ejecute este archivo. Pasan cuando el código es correcto."
checks_passed: "Comprobaciones ejecutadas: fallan con el código inicial y pasan con la solución."
changed_in_step: cambia
removed_in_step: eliminado
