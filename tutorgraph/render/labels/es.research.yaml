left_out: Partes de las fuentes no tratadas
whole_file: todo el archivo
answer_in_brief: La respuesta en breve
left_out_not_found: ninguna búsqueda sobre esta pregunta encontró nada en él
left_out_not_cited: se leyó, pero ninguna afirmación se apoya en él
