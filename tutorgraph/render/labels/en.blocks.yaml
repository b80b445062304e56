hints: Hints
solution: Solution
solutions_at_end: Hints and worked solutions are at the end of the book.
good_answer: A good answer holds
level_routine: Routine
level_applied: Applied
level_transfer: Challenge
figure_plot: Plot
figure_sequence: Sequence diagram, in order of time
figure_state: State diagram
figure_diagram: Diagram of boxes and arrows
figure_mindmap: Mind map
figure_comparison: Table
figure_chart: Chart
initial_state: Initial state
lost: never arrives
x_axis: x axis
y_axis: y axis
log_scale: log scale
simulated: simulated
event_at: "Marked at x = {at}: {name}"
level_at: "Dashed line at y = {at}: {name}"
how_computed: Values, and how they were computed
role_scaffold: Programming task
checks_comment: "Checks: run this file. They pass once your code is right."
checks_passed: "We ran the checks: they fail on the starting code, and pass with the solution."
changed_in_step: changed
removed_in_step: removed
