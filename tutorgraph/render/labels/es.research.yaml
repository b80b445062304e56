left_out: Partes de las fuentes no tratadas
whole_file: todo el archivo
answer_in_brief: La respuesta en breve
left_out_not_found: no se encontró en él nada relativo a la pregunta
left_out_not_cited: se leyó, pero ninguna afirmación se apoya en él
limits_of_evidence: Desacuerdos y límites de la evidencia
